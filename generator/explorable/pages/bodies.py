"""Converts all pages, reusing those that nothing has changed for, and checks the links between them."""

from pathlib import Path

import orjson

from explorable.cache.store import Memo
from explorable.config import Site
from explorable.digests import digest
from explorable.errors import Mistakes, SiteError, suggest
from explorable.load.libraries import generator_digest, installed_digest
from explorable.pages.context import Body, Context
from explorable.pages.figures import Figures
from explorable.pages.sources import PageSource
from explorable.pages.templates import Templates
from explorable.public import public_file, refuse_private


def convert_pages(
    site: Site, pages: list[PageSource], figures: Figures, templates: Templates, cache: Path, mistakes: Mistakes
) -> list[Body]:
    catalog = figures.catalog
    controls = [control.to_json() for control in catalog.controls.values()]
    python = digest(orjson.dumps([figures.keys, catalog.facts, controls, sorted(catalog.broken)]))
    memo = Memo(cache / "pages", digest(generator_digest(), installed_digest(), templates.digest, *site.groups.names))

    def still_valid(entry: tuple[Body, str | None]) -> bool:
        body, made_with = entry
        if made_with is None or (body.uses_python and made_with != python):
            return False
        try:  # a file may since have become a link to a private one
            for path in body.files:
                public_file(site.content, path, path)
            for path in body.depends:
                refuse_private(site.content, Path(path), path)
            return all(digest(Path(path).read_bytes()) == was for path, was in body.depends.items())
        except (SiteError, OSError):
            return False

    def converted(page: PageSource) -> tuple[Body, str | None]:
        from explorable.pages.convert import convert, render_tokens

        context = Context(site, page, figures, templates, render_tokens)
        body = convert(context)
        mistakes.extend(context.mistakes)
        return body, None if context.mistakes or context.broken else python

    bodies = [memo.get(digest(page.file, page.text), lambda: converted(page), still_valid)[0] for page in pages]  # noqa: B023
    memo.save()
    _check_links({page.path: body for page, body in zip(pages, bodies, strict=True)}, mistakes)
    return bodies


def _check_links(bodies: dict[str, Body], mistakes: Mistakes) -> None:
    for place, path, anchor in (link for body in bodies.values() for link in body.links):
        name = path.removesuffix(".html") + ".md"
        if path not in bodies and (path != "index.html" or anchor):  # a site always gets a first page
            mistakes.add(place, f"there is no page '{name}'", suggest(name, [other[:-5] + ".md" for other in bodies]))
        elif anchor not in ("", "top") and anchor not in bodies[path].anchors:
            mistakes.add(place, f"'{name}' has no anchor '#{anchor}'", suggest(anchor, sorted(bodies[path].anchors)))
