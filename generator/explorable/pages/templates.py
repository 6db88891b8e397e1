"""Jinja templates: the site's own first, then the theme's, which are also reachable as `explorable/NAME`."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from explorable.config import THEME, Site
from explorable.digests import digest
from explorable.errors import Place, SiteError, shown_path

if TYPE_CHECKING:
    from jinja2 import Environment


class Templates:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.folder = site.root / "templates"
        paths = [path for folder in (THEME / "templates", self.folder) for path in sorted(folder.rglob("*.html"))]
        self.digest = digest(repr(site.config), *(path.name.encode() + path.read_bytes() for path in paths))

    @cached_property
    def _environment(self) -> "Environment":
        import jinja2

        own, theme = (jinja2.FileSystemLoader(path, "utf-8-sig") for path in (self.folder, THEME / "templates"))
        loader = jinja2.ChoiceLoader([own, theme, jinja2.PrefixLoader({"explorable": theme})])
        environment = jinja2.Environment(
            loader=loader,
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.globals |= {"labels": self._site.config.labels, "config": self._site.config}
        return environment

    def render(self, name: str, **variables: Any) -> str:
        with self._explaining():
            return self._environment.get_template(name).render(**variables)

    def macro(self, name: str) -> Callable[..., Markup]:
        def call(**arguments: Any) -> Markup:
            with self._explaining():
                file = "figure.html" if name in ("figure", "control", "inline_control") else "blocks.html"
                return Markup(getattr(self._environment.get_template(file).module, name)(**arguments).strip())

        return call

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        import jinja2

        try:
            yield
        except SiteError:
            raise
        except Exception as error:
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(self.folder)
            ]
            place = (
                Place(shown_path(frames[-1].filename, self._site.root), frames[-1].lineno or 0) if frames else Place()
            )
            if isinstance(error, jinja2.TemplateNotFound):
                raise SiteError(f"there is no template '{error.name}'", place=place) from None
            if isinstance(error, RecursionError):
                raise SiteError(
                    "a template extends itself",
                    'To extend the theme, write {% extends "explorable/page.html" %}.',
                    place,
                ) from None
            if isinstance(error, UnicodeDecodeError):
                raise SiteError("a template is not UTF-8 text", "Save it as UTF-8.", Place("templates")) from None
            if not frames and not isinstance(error, jinja2.TemplateError):
                raise
            raise SiteError(f"the template fails: {getattr(error, 'message', None) or error}", place=place) from None
