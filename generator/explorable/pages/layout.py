"""Sets converted pages into the site: navigation, search, embeds and the 404 page."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any
from urllib.parse import quote

import orjson
from markupsafe import Markup

from explorable.config import THEME, Site
from explorable.digests import short_digest
from explorable.errors import Mistakes
from explorable.frames.catalog import Json
from explorable.pages import assets
from explorable.pages.context import CONTENTS_MARK, Body, Context
from explorable.pages.embeds import as_shown
from explorable.pages.extras import Extras
from explorable.pages.figures import Figures
from explorable.pages.labels import for_runtime
from explorable.pages.sources import PageSource
from explorable.pages.templates import Templates
from explorable.panels import SITE_ROOT
lazy from explorable.pages.convert import render_tokens
lazy from explorable.pages.directives import Directive, explorable

LONGEST_MENU = 60  # past this a page lists only its neighbours, or the site's size would grow with its square
ALL_PAGES = "all-pages.html"
VERSIONS = "assets/page-versions.json"  # an open page looks here when one of its files has gone


@dataclass
class Entry:
    """A page, as menus and cards know it."""

    path: str
    url: str
    title: str
    kicker: str
    part: str
    description: str
    picture: str


class Layout:
    def __init__(
        self, site: Site, pages: list[PageSource], bodies: list[Body], figures: Figures, templates: Templates
    ) -> None:
        self.site, self.pages, self.bodies, self.figures, self.templates = site, pages, bodies, figures, templates
        self.files: dict[str, bytes] = {}
        self._versions: dict[str, str] = {}
        self.entries = [
            Entry(
                page.path,
                quote(page.path),
                body.title,
                *(body.meta.get(key, "") for key in ("kicker", "part", "description", "picture")),
            )
            for page, body in zip(pages, bodies, strict=True)
        ]
        self.title = site.config.title or (bodies[0].title if bodies else "")
        panels = [panel for compiled in figures.panels.values() for panel in compiled]
        self.extras = assets.extras_for(figures.catalog.controls.values(), panels, pages)
        early, runtime = assets.page_scripts(templates.cache, minify=bool(panels), extras=self.extras)
        self.assets = {
            "style": self._asset("style", "css", assets.stylesheet(site, panels, self.extras)),
            "script": self._asset("runtime", "js", runtime),
            "early": self._asset("early", "js", early),
            "vega": self._asset("vega", "js", vega) if (vega := figures.script("chart")) else "",
        }
        self.embed_assets = (
            self.assets | {"early": self._asset("embed", "js", early + assets.script("guest"))}
            if figures.panels
            else {}
        )
        if licences := figures.licences():
            self.files["assets/licences.txt"] = licences.encode()
        sections = [[entry.url, entry.title, body.sections] for entry, body in zip(self.entries, bodies, strict=True)]
        self.files["assets/search.json"] = orjson.dumps(sections)  # no hash, or one edit would change every page
        self._menu = cache(self._render_menu)
        self._extras = Extras(templates.cache, self.files, self._asset)

    def _asset(self, name: str, suffix: str, data: bytes) -> str:
        path = f"assets/{name}-{short_digest(data)}.{suffix}"
        self.files[path] = data
        return path

    def render_all(self, mistakes: Mistakes) -> dict[str, bytes]:
        for number, (page, body) in enumerate(zip(self.pages, self.bodies, strict=True)):
            with mistakes.at(page.place_of("template")):
                self.files[page.path] = self.page(number).encode()
            self.files |= body.fragments
        taken = {page.path for page in self.pages}
        with mistakes.at():
            if "404.html" not in taken:
                style = Markup((THEME / "styles" / "tokens.css").read_text(encoding="utf-8"))
                self.files["404.html"] = self.templates.render("404.html", site_title=self.title, style=style).encode()
                self.files["assets/find-home.js"] = assets.script("home")
            for path in ["index.html", *([ALL_PAGES] if len(self.pages) > LONGEST_MENU else [])]:
                if path not in taken:
                    self.files[path] = self._listing(path).encode()
            self._render_embeds()
        self._extras.save()
        self.files[VERSIONS] = orjson.dumps(self._versions)
        return self.files

    def page(self, number: int, **overrides: Any) -> str:
        page, body = self.pages[number], self.bodies[number]
        first = 0 if len(self.pages) <= LONGEST_MENU else max(0, number // 20 * 20 - 10)
        menu = self._menu(page.root, first).replace(
            Markup('href="{}{}"').format(page.root, self.entries[number].url),
            Markup('href="{}{}" aria-current="page"').format(page.root, self.entries[number].url),
        )
        neighbours = {
            "previous": self.entries[number - 1] if number else None,
            "next": self.entries[number + 1] if number + 1 < len(self.pages) else None,
        }
        return self._render(
            body.meta.get("template", "page.html"), page, body, **{"menu": menu, **neighbours, **overrides}
        )

    def embed(self, id: str) -> tuple[PageSource, Body]:
        page = PageSource("", f"embed/{id}.html", "")
        bare = self.figures.remember(id, f"embed {self.templates.digest}", lambda: self._embedded(id, page))
        users = [(source, body) for source, body in zip(self.pages, self.bodies, strict=True) if id in body.figures]
        shown = (as_shown(id, bare, source, body, behind_locks=id in self._locked) for source, body in users)
        return page, next(filter(None, shown), bare)

    @cached_property
    def _locked(self) -> set[str]:
        """The figures that pages use only behind locks. They have no embed, but can be exported."""
        uses = [use for body in self.bodies for use in body.figures.items()]
        return {id for id, _ in uses} - {id for id, in_the_open in uses if in_the_open}

    def _embedded(self, id: str, page: PageSource) -> Body:
        context = Context(self.site, page, self.figures, self.templates, render_tokens)
        context.body.html = explorable(Directive("explorable", id, {}, [], ""), context)
        context.body.title = self.figures.values(id).fill(self.figures.catalog.figures[id].alt) or id
        return context.body

    def _render_embeds(self) -> None:
        specs = self.figures.catalog.figures
        for id in [id for id in self.figures.panels if id not in self._locked and not specs[id].is_still]:
            self.files[f"embed/{id}.html"] = self.render_embed(id).encode()
            self.files["embed/resize.js"] = assets.script("host")

    def _listing(self, path: str) -> str:
        body = Body(title=self.site.config.labels["all_pages"], html=CONTENTS_MARK)
        return self._render(
            "page.html", PageSource("", path, ""), body, menu=self._menu("", 0), previous=None, next=None
        )

    def _render_menu(self, root: str, first: int) -> Markup:
        partial = len(self.entries) > LONGEST_MENU
        entries = self.entries[first : first + 40] if partial else self.entries
        return self.templates.macro("menu")(parts=_parts(entries), root=root, more=ALL_PAGES if partial else "")

    def _render(self, template: str, page: PageSource, body: Body, **variables: Any) -> str:
        html = body.html
        if CONTENTS_MARK in html:
            others = [entry for entry in self.entries if entry.path != page.path]
            pictures = {
                e.picture: Markup(self.figures.thumbnail(e.picture).replace(SITE_ROOT, page.root))
                for e in others
                if self.figures.panels.get(e.picture)
            }
            html = html.replace(
                CONTENTS_MARK,
                self.templates.macro("cards")(parts=_parts(others), root=page.root, pictures=pictures),
            )
        self._versions[page.path] = self._version(body)
        data = orjson.dumps(self.runtime_data(page, body)).decode().replace("<", "\\u003c")
        variables = {"inline": None, "root": page.root, "assets": self.assets, "site_title": self.title} | variables
        document = self.templates.render(
            template,
            page=body,
            path=page.path,
            content=Markup(html),
            data=Markup(data),
            pages=self.entries,
            first_files=[page.root + quote(path) for path in self._first_files(body)],
            needs_vega="chart" in self.figures.kinds(body.first_figure),
            **variables,
        )
        return self._extras.added(document, body.fragments.values(), page.root, bool(variables["inline"]))

    def _version(self, body: Body) -> str:
        """Changes with the name of any file that the page loads late."""
        specs = [self.figures.runtime_file(id)[0] for id in body.figures]
        return short_digest(self.assets["vega"] if specs else "", *specs, *body.fragments)

    def _first_files(self, body: Body) -> list[str]:
        return [self.figures.runtime_file(body.first_figure)[0], *body.first_chunks] if body.first_figure else []

    def render_embed(self, id: str, **overrides: Any) -> str:
        return self._render("embed.html", *self.embed(id), assets=self.embed_assets, **overrides)

    def runtime_data(self, page: PageSource, body: Body) -> Json:
        specs = self.figures.catalog.figures
        sources = [source for id in body.figures for panel in specs[id].panels for source in panel.sources.values()]
        controls = [self.figures.catalog.controls[id] for id in sorted(body.controls)]
        valued = body.valued_controls.union(*map(self.figures.valued_controls, body.figures))
        return {
            "root": page.root,
            "page": page.path,
            "version": self._version(body),
            "vega": self.assets["vega"],
            "controls": [for_runtime(one if one.id in valued else one.without_values()) for one in controls],
            "counted": sorted(body.counted | {one.control for one in sources if one.rows == "tried"}),
            "figures": {id: self._figure_data(id) for id in body.figures},
            "labels": assets.script_labels(self.site.config.labels, self.extras),
        }

    def _figure_data(self, id: str) -> Json:
        figure = self.figures.catalog.figures[id]
        return {
            "path": self.figures.runtime_file(id)[0],
            "controls": [control.id for control in figure.controls],
            "tables": self.figures.tables(id),
            "panels": self.figures.kinds(id),
        }


def _parts(entries: list[Entry]) -> list[tuple[str, list[Entry]]]:
    return [(part, list(members)) for part, members in groupby(entries, lambda entry: entry.part)]
