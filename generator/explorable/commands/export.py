"""`explorable export`: a page or a figure, with all that it can load, as one file; or one frame as a picture."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from urllib.parse import quote, urljoin

import orjson
from markupsafe import Markup, escape

from explorable.build import Built, assemble, workspace
from explorable.charts.sizes import WIDE
from explorable.commands.lone import site_for
from explorable.commands.pictures import FORMATS, PICTURE_MARK, figure_svg
from explorable.commands.show import typed_setting
from explorable.commands.summary import notes
from explorable.errors import Mistakes, SiteError, suggest
from explorable.frames.settings import describe
from explorable.frames.values import Values
from explorable.notebooks.document import SUFFIX
from explorable.pages.context import Body
from explorable.pages.layout import Layout
from explorable.pages.sources import PageSource
from explorable.panels import data_url
from explorable.publish.folder import PAGE_MARK, refuse_overwriting
from explorable.publish.outputs import chunk_files, content_of
from explorable.sweep.request import Request

HEAVY = 50 * 10**6  # bytes
TOO_HEAVY = """note: a reader must download all of this file before its figures move.
A lower --max-frames makes a notebook's lighter, and a site loads only the frames that a reader moves to."""


@dataclass
class Wanted:
    """What the author asks of a picture."""

    spellings: dict[str, str]  # of values, by control
    width: int | None
    readouts: bool


def export_html(root: Path, target: str, output: Path, jobs: int | None, max_frames: int | None = None) -> str:
    """Returns the notes on the build."""
    with _assembled(root, target, output, PAGE_MARK, jobs, max_frames) as (built, target):
        number = _page_number(built.layout, target)
        html = single_figure(built.layout, target) if number is None else _single_page(built.layout, number)
    _write(output, data := html.encode())
    return "\n".join(filter(None, [notes(built), TOO_HEAVY * (len(data) > HEAVY)]))


def export_picture(root: Path, target: str, output: Path, jobs: int | None, wanted: Wanted) -> str:
    """Returns the setting that it shows, in words."""
    if target.lower().endswith(SUFFIX):  # before it is run for nothing
        raise SiteError(
            f"a notebook is exported as .html, not {output.suffix}", "For a PDF, print that from a browser."
        )
    with _assembled(root, target, output, PICTURE_MARK, jobs) as (built, target):
        layout = built.layout
        if _page_number(layout, target) is not None:
            hint = "Name one of its figures. For a PDF of the page, print it from a browser."
            raise SiteError(f"'{target}' is a page, and only a figure can be a {output.suffix} file", hint)
        figure = layout.figures.catalog.figures[target]
        values = Values(figure, typed_setting(figure.controls, wanted.spellings))
        stylesheet = layout.files[layout.assets["style"]].decode()
        svg = figure_svg(layout.figures, values, wanted.width or WIDE, wanted.readouts, stylesheet)
    _write(output, FORMATS[output.suffix.lower()](svg))
    return describe(figure.controls, values.setting)


@contextmanager
def _assembled(
    root: Path, target: str, output: Path, mark: bytes, jobs: int | None, max_frames: int | None = None
) -> Iterator[tuple[Built, str]]:
    """With the name that the target has in the site."""
    mistakes = Mistakes()
    site, name = site_for(root, target, mistakes)
    site.config.max_frames = max_frames or site.config.max_frames
    refuse_overwriting(site, output, mark, "export")
    with workspace(site, cached=True) as cache:
        yield assemble(Request(site, cache, site.root / "dist", jobs), mistakes), name


def _page_number(layout: Layout, target: str) -> int | None:
    """None for a figure."""
    if target in layout.figures.panels:
        return None
    names = [page.path.removesuffix(".html") for page in layout.pages]
    name = re.sub(r"^(\./)?(content|dist)/|\.(md|html)$", "", target.replace("\\", "/"))
    name = name if name in names else layout.site.groups.without(name)
    if name not in names:
        raise SiteError(f"there is no page or figure '{target}'", suggest(name, [*names, *layout.figures.panels]))
    return names.index(name)


def _write(output: Path, data: bytes) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_name(f".{output.name}.new")
    draft.write_bytes(data)
    draft.replace(output)


def single_figure(layout: Layout, id: str) -> str:
    page, body = layout.embed(id)
    return _detach(layout.render_embed(id, inline=_inline(layout, page, body, layout.embed_assets)), layout, page, body)


def _single_page(layout: Layout, number: int) -> str:
    page, body = layout.pages[number], layout.bodies[number]
    html = layout.page(number, inline=_inline(layout, page, body, layout.assets), previous=None, next=None)
    return _detach(html, layout, page, body)


def _inline(layout: Layout, page: PageSource, body: Body, assets: dict[str, str]) -> dict[str, object]:
    files = dict(map(layout.figures.runtime_file, body.figures))
    for id in body.figures:
        files |= {path: content_of(chunk) for path, chunk in chunk_files(layout.figures.catalog.figures[id]).items()}
    files |= {quote(path): orjson.dumps(data_url(file)) for path, file in _figure_files(layout, body).items()}
    for path, data in body.fragments.items():
        files[path] = orjson.dumps({"html": _detach(orjson.loads(data)["html"], layout, page, body)})
    has_charts = any("chart" in layout.figures.kinds(id) for id in body.figures)
    wanted = {name: path for name, path in assets.items() if name != "vega" or has_charts}
    # Inside a script or a style, only these would end it early. In both, a backslash there changes nothing.
    texts = {
        name: re.sub(r"(?i)<(/script|/style|!--)", r"<\\\1", layout.files[path].decode())
        for name, path in wanted.items()
        if path
    }
    if "vega" in texts:
        texts["vega"] = f"/*!\n{layout.figures.licences()}*/\n{texts['vega']}"
    inline: dict[str, object] = {name: Markup(texts.get(name, "")) for name in assets}
    return inline | {"files": {path: Markup(data.decode().replace("<", "\\u003c")) for path, data in files.items()}}


def _detach(html: str, layout: Layout, page: PageSource, body: Body) -> str:
    """Images and linked files move into the page. Links to other pages go to the hosted site, or are dropped."""
    site = layout.site
    files = {str(escape(page.url_of(path))): site.content / path for path in body.files}
    files |= {page.root + quote(path): file for path, file in _figure_files(layout, body).items()}

    def detached(found: re.Match[str]) -> str:
        tag, attribute, url = found.groups()
        path, mark, fragment = url.partition("#")  # which may say where a video starts
        if file := files.get(path):
            name = f' download="{escape(file.name)}"' if re.match(r"<a\s", tag) else ""
            return f'{tag}{attribute}="{data_url(file)}{mark}{fragment}"{name}'
        if re.fullmatch(r"[^:?#]+\.html([?#].*)?", url):
            hosted = urljoin(f"{site.config.url.rstrip('/')}/{page.path}", unescape(url))
            return f'{tag}{attribute}="{escape(hosted)}"' if site.config.url else tag
        return found[0]

    return re.sub(r'(<(?:a|img|image|audio|video|source)\s[^<>]*?)\b(href|src)="([^"]*)"', detached, html)


def _figure_files(layout: Layout, body: Body) -> dict[str, Path]:
    return layout.figures.files(body.figures) | layout.figures.sounds([*body.figures, *body.stills])
