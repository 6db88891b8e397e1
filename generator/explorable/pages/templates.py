"""Jinja templates: the site's own first, then the theme's, which are also reachable as `explorable/NAME`."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from markupsafe import Markup
lazy import jinja2

from explorable.config import THEME, Site
from explorable.digests import digest
from explorable.errors import Place, SiteError, did_you_mean, read_text, shown_path
from explorable.pages.labels import readable, typeset, typeset_value
from explorable.pages.phrases import rich
from explorable.pages.readouts import kind_of
from explorable.pages.tables import is_one_word
lazy from explorable.pages.template_cache import TemplateCache

MACRO_FILES = dict.fromkeys(("figure", "control", "inline_control"), "figure.html")
MACRO_FILES |= dict.fromkeys(("captioned", "picture", "references"), "paper.html")
MACRO_FILES |= dict.fromkeys(("code_cell", "folded_output", "still_output", "inactive_widget"), "cells.html")


class Templates:
    def __init__(self, site: Site, cache: Path) -> None:
        self._site, self.cache = site, cache
        self.folder = site.root / "templates"
        paths = [path for folder in (THEME / "templates", self.folder) for path in sorted(folder.rglob("*.html"))]
        self.digest = digest(repr(site.config), *(path.name.encode() + path.read_bytes() for path in paths))

    @cached_property
    def _environment(self) -> jinja2.Environment:
        own, theme = jinja2.FunctionLoader(self._own_source), jinja2.FileSystemLoader(THEME / "templates")
        loader = jinja2.ChoiceLoader([own, theme, jinja2.PrefixLoader({"explorable": theme})])
        environment = jinja2.Environment(
            loader=loader,
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=TemplateCache(self.cache / "templates"),
        )
        environment.globals |= {"labels": self._site.config.labels, "config": self._site.config}
        environment.filters |= {"readable": readable, "typeset": typeset, "typeset_value": typeset_value}
        environment.globals["kind_of"] = kind_of
        environment.filters["rich"] = rich
        environment.tests["one_word"] = is_one_word
        return environment

    def _own_source(self, name: str) -> tuple[str, str, None] | None:
        path = self.folder / name
        if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_file():
            return None
        return read_text(path, self._site.root), str(path), None

    def render(self, name: str, **variables: Any) -> str:
        with self._explaining():
            return self._environment.get_template(name).render(**variables)

    def macro(self, name: str) -> Callable[..., Markup]:
        def call(**arguments: Any) -> Markup:
            with self._explaining():
                file = MACRO_FILES.get(name, "blocks.html")
                return Markup(getattr(self._environment.get_template(file).module, name)(**arguments).strip())

        return call

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except SiteError:
            raise
        except Exception as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> Exception:
        """As a mistake in the site's own templates, if they had a part in it."""
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack if Path(frame.filename).is_relative_to(self.folder)]
        place = Place(shown_path(own[-1].filename, self._site.root), own[-1].lineno or 0) if own else Place()
        if isinstance(error, jinja2.TemplateNotFound):
            theme = [path.name for path in sorted((THEME / "templates").glob("*.html"))]
            names = [shown_path(path, self.folder) for path in sorted(self.folder.rglob("*.html"))]
            hint = did_you_mean(str(error.name), [*names, *theme, *(f"explorable/{name}" for name in theme)])
            return SiteError(f"there is no template '{error.name}'", hint, place)
        if isinstance(error, RecursionError):
            hint = 'To extend the theme, write {% extends "explorable/page.html" %}.'
            return SiteError("a template extends itself", hint, place)
        if own or isinstance(error, jinja2.TemplateError):
            return SiteError(f"the template fails: {getattr(error, 'message', None) or error}", place=place)
        return error
