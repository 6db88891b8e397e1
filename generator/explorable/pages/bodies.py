"""Converts all pages, reusing those that nothing has changed for, and settles the references and links between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import orjson

from explorable.cache.store import Memo
from explorable.config import Site
from explorable.digests import digest
from explorable.errors import Mistakes, SiteError, suggest
from explorable.load.libraries import generator_digest, installed_digest
from explorable.pages.bibliography import bib_path
from explorable.pages.context import Body, Context
from explorable.pages.figures import Figures
from explorable.pages.sources import PageSource
from explorable.pages.targets import SiteTargets, Target
from explorable.pages.templates import Templates
from explorable.public import public_file, refuse_private
lazy from explorable.pages.convert import convert, render_tokens

MOST_ROUNDS = 4  # one settles the numbers; the others, headings and captions that themselves hold references
Known = dict[str, Target | None]


@dataclass
class Converted:
    body: Body
    mistakes: Mistakes
    is_sound: bool
    made_with: str  # a digest of the figures and facts that it can have used


def convert_pages(
    site: Site, pages: list[PageSource], figures: Figures, templates: Templates, cache: Path, mistakes: Mistakes
) -> list[Body]:
    catalog = figures.catalog
    python = _python_used(figures)
    memo = Memo(cache / "pages", digest(generator_digest(), installed_digest(), templates.digest, *site.groups.names))

    bib_files = _site_bibliography(site, mistakes)

    def still_valid(entry: Converted) -> bool:
        body = entry.body
        if not entry.is_sound or entry.made_with != python(body):
            return False
        try:  # a file may since have become a link to a private one
            for path in body.files:
                public_file(site.content, path, path)
            for path in body.depends:
                refuse_private(site.content, Path(path), path)
            return all(digest(Path(path).read_bytes()) == was for path, was in body.depends.items())
        except SiteError, OSError:
            return False

    def convert_anew(page: PageSource, known: Known) -> Converted:
        context = Context(site, page, figures, templates, render_tokens)
        context.known, context.site_bibliography = known, bib_files
        body = convert(context)
        return Converted(body, context.mistakes, not (context.mistakes or context.broken), python(body))

    def converted(page: PageSource, known: Known) -> Converted:
        key = digest(page.file, page.text, repr(page.notebook), repr(known), repr(bib_files))
        return memo.get(key, partial(convert_anew, page, known), still_valid)

    entries = {page.path: converted(page, {}) for page in pages}
    for _ in range(MOST_ROUNDS):
        targets = SiteTargets({path: entry.body for path, entry in entries.items()})
        stale = [(page, known) for page in pages if (known := _corrections(entries[page.path].body, page, targets))]
        entries |= {page.path: converted(page, known) for page, known in stale}
        if not stale:
            break
    memo.save()

    bodies = {path: entry.body for path, entry in entries.items()}
    mistakes.extend(mistake for entry in entries.values() for mistake in entry.mistakes)
    for reference in (reference for body in bodies.values() for reference in body.references):
        if reference.is_required and reference.used is None and not catalog.is_broken(reference.label):
            targets.report(reference, catalog.figures.__contains__, mistakes)
    _check_links(bodies, mistakes)
    return list(bodies.values())


def _python_used(figures: Figures) -> Callable[[Body], str]:
    """An edit to one module then leaves the pages of the others alone."""
    catalog = figures.catalog
    controls = {id: orjson.dumps(control.to_json()).decode() for id, control in catalog.controls.items()}
    defined: dict[str, list[object]] = {}
    for named in (figures.keys, catalog.facts, controls, dict.fromkeys(catalog.broken)):
        for id in sorted(named):
            defined.setdefault(id.partition(".")[0], []).append((id, named[id]))

    def of(body: Body) -> str:
        used = [defined.get(package) for package in sorted(body.packages)]
        return digest(orjson.dumps([used, list(map(controls.get, sorted(body.controls)))]))

    return of


def _site_bibliography(site: Site, mistakes: Mistakes) -> list[Path]:
    paths = []
    for name in site.config.bibliography:
        with mistakes.at(site.place_of("bibliography")):
            paths.append(bib_path(name, site.content, site))
    return paths


def _corrections(body: Body, page: PageSource, targets: SiteTargets) -> Known:
    """What all its references mean, if it was converted with another meaning for any. Otherwise nothing."""
    known = {reference.label: targets.find(reference.label, page.path) for reference in body.references}
    return known if any(known[reference.label] != reference.used for reference in body.references) else {}


def _check_links(bodies: dict[str, Body], mistakes: Mistakes) -> None:
    for place, path, anchor in (link for body in bodies.values() for link in body.links):
        name = path.removesuffix(".html") + ".md"
        if path not in bodies and (path != "index.html" or anchor):  # a site always gets a first page
            mistakes.add(place, f"there is no page '{name}'", suggest(name, [other[:-5] + ".md" for other in bodies]))
        elif anchor not in ("", "top") and anchor not in bodies[path].anchors:
            mistakes.add(place, f"'{name}' has no anchor '#{anchor}'", suggest(anchor, sorted(bodies[path].anchors)))
