"""The stages of a build, in order."""

import posixpath
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from explorable.cache.store import make_cache
from explorable.charts.files import Folders
from explorable.charts.maker import ChartMaker
from explorable.config import Site, open_site
from explorable.errors import Mistake, Mistakes
from explorable.frames.catalog import Catalog
from explorable.notebooks.page import sort_out
from explorable.notebooks.running import run_notebooks
from explorable.output_panels import OutputMaker
from explorable.pages.bodies import convert_pages
from explorable.pages.figures import Figures
from explorable.pages.layout import Layout
from explorable.pages.sources import read_pages
from explorable.pages.templates import Templates
from explorable.panels import PanelMaker
from explorable.public import public_file
from explorable.publish.folder import refuse_overlap
from explorable.publish.outputs import Outputs, gather_outputs
from explorable.publish.swap import publish
from explorable.sweep.errands import Hear
from explorable.sweep.report import Report
from explorable.sweep.request import Request, ask
from explorable.tex.macros import read_macros


@dataclass
class Built:
    figures: Figures
    layout: Layout
    outputs: Outputs
    notes: list[Mistake]  # what the author should know, although it fails nothing


class Overseer(Protocol):
    """Whoever keeps panel makers from build to build, and follows a build or stops it: `serve`."""

    def makers(self, site: Site) -> Mapping[str, PanelMaker]: ...

    def hear(self, report: Report) -> None: ...


def build(
    root: Path,
    out: Path | None = None,
    jobs: int | None = None,
    cached: bool = True,
    dask: str | None = None,
    overseer: Overseer | None = None,
) -> Built:
    mistakes = Mistakes()
    site = open_site(root, mistakes)
    out = (out or site.root / "dist").resolve()
    refuse_overlap(site, out)
    with workspace(site, cached) as cache:
        built = assemble(Request(site, cache, out, jobs, dask), mistakes, overseer)
        publish(built.outputs, out, cache)
    return built


def assemble(request: Request, mistakes: Mistakes, overseer: Overseer | None = None) -> Built:
    """Everything short of publishing. Raises once, with all the mistakes of all stages."""
    site, cache = request.site, request.cache
    makers = overseer.makers(site) if overseer else panel_makers(site, cache)
    catalog = compute(request, makers, overseer.hear if overseer else None)
    notebooks = run_notebooks(request, catalog, mistakes, overseer.hear if overseer else None)
    mistakes.extend(catalog.mistakes)
    figures = Figures(catalog, makers, cache, mistakes, read_macros(site.config.math))
    templates = Templates(site, cache)
    pages = read_pages(site, mistakes, notebooks)
    bodies = convert_pages(site, pages, figures, templates, cache, mistakes)
    notes = [*catalog.notes, *sort_out(mistakes, pages)]
    if image := site.config.image:
        with mistakes.at(site.place_of("image")):
            public_file(site.content, posixpath.normpath(image), f"content/{image}")
    layout = Layout(site, pages, bodies, figures, templates)
    page_files = layout.render_all(mistakes)
    figures.save()
    mistakes.raise_if_any()
    return Built(figures, layout, gather_outputs(site, figures, bodies, page_files), notes)


def panel_makers(site: Site, cache: Path) -> dict[str, PanelMaker]:
    charts = ChartMaker(cache, Folders(site.content, site.root, site.groups), site.config.language)
    return {"chart": charts, "output": OutputMaker()}


def warm_up(site: Site, makers: Mapping[str, PanelMaker]) -> None:
    """Start what the later stages are likely to need. An overseer sees to its own JavaScript engines."""
    for module in ("numpy", "explorable.pages.convert"):  # a build that changes nothing imports neither
        import_module(module)
    charts = makers["chart"]
    if isinstance(charts, ChartMaker) and any(b"chart" in module.read_bytes() for module in site.sources(".py")):
        charts.warm_up()


def compute(request: Request, makers: Mapping[str, PanelMaker], hear: Hear | None) -> Catalog:
    if not request.site.sources(".py"):
        return Catalog()
    catalog: Catalog = ask(request, lambda: warm_up(request.site, makers), hear)
    if catalog.disturbed:
        print("A file changed while steps were reading it, so they run again.", file=sys.stderr)
        catalog = ask(request, hear=hear)
    return catalog


@contextmanager
def workspace(site: Site, cached: bool) -> Iterator[Path]:
    """The site's cache, for one build at a time, or a temporary folder."""
    with ExitStack() as stack:
        if not cached:
            yield Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="explorable-")))
            return
        make_cache(site.cache)
        lock = FileLock(site.cache / "lock")
        try:
            stack.enter_context(lock.acquire(timeout=0))
        except Timeout:
            print("Waiting for another build of this site to finish.", file=sys.stderr)
            stack.enter_context(lock.acquire())
        yield site.cache
