"""A figure in a Jupyter notebook: swept in the kernel, shown as an exported page in an iframe."""

import tempfile
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from pathlib import Path

import orjson

from explorable.cache.store import for_all_sites
from explorable.cache.things import Things
from explorable.charts.bundle import vega_bundle
from explorable.charts.files import Folders
from explorable.charts.maker import ChartMaker
from explorable.commands.export import single_figure
from explorable.commands.notebook_heights import likely_height
from explorable.config import THEME, Config, Site, default_labels
from explorable.digests import digest, short_digest
from explorable.errors import Mistakes
from explorable.frames.catalog import Catalog
from explorable.load.figures import LoadedFigure
from explorable.load.graph import Graph, admit
from explorable.load.libraries import generator_digest, library_state
from explorable.output_panels import OutputMaker
from explorable.pages import assets
from explorable.pages.figures import Figures
from explorable.pages.layout import Layout
from explorable.pages.templates import Templates
from explorable.sweep.borrowing import leaving_no_trace
from explorable.sweep.gather import gather
from explorable.sweep.jobs import make_jobs
from explorable.sweep.local import Inline
from explorable.sweep.progress import Progress
from explorable.sweep.schedule import sweep

EXTRAS = ["controls", "outputs"]  # whether it needs them or not, so that all figures have the same runtime
SCRIPTS_MARK = "/* the scripts go here */"
# It shows once Jupyter has dropped the iframe, as it does from a notebook that somebody else has run.
UNTRUSTED = (
    '<p class="explorable-untrusted">To see this figure, run its cell or trust the notebook.</p>'
    "<style>iframe + .explorable-untrusted { display: none !important }</style>"
)
LOST = "This figure cannot move without a script from {}. Run that cell again, or restart the kernel and run this one."
LOST_MARK = "explorable-script-lost"


@dataclass
class SweptFigure:
    name: str
    page: str  # with marks for its scripts and for what it says if they never come
    scripts: dict[str, str]  # by a key that follows from the text, in the order in which they run
    height: int
    notes: list[str]

    @classmethod
    def of(cls, figure: LoadedFigure) -> SweptFigure:
        """Nothing is cached: a notebook's cells change in ways that no file shows."""
        with tempfile.TemporaryDirectory(prefix="explorable-") as name:
            folder = Path(name)
            site = Site(folder, Config(labels=default_labels() | {"script_lost": LOST_MARK}))
            catalog = _compute(figure, folder, site.config.max_settings)
            charts = ChartMaker(folder, Folders(Path.cwd(), Path.cwd()), site.config.language)
            mistakes = Mistakes()
            figures = Figures(catalog, {"chart": charts, "output": OutputMaker()}, folder, mistakes)
            mistakes.raise_if_any()
            page = _page(Layout(site, [], [], figures, Templates(site, folder)), figure.id)
            scripts = [f"/*!\n{charts.licences()}*/\n{_vega()}"] if "chart" in figures.kinds(figure.id) else []
            scripts.append(assets.page_scripts(folder, True, EXTRAS)[1].decode())
        spec = catalog.figures[figure.id]
        height = likely_height(spec, figures.panels[figure.id])
        return cls(figure.id.rpartition(".")[2], page, {short_digest(one): one for one in scripts}, height, spec.notes)

    @property
    def whole(self) -> str:
        return self.sharing({})

    def sharing(self, holders: dict[str, str]) -> str:
        """`holders` names, by their keys, the figures that hold scripts. This one holds the rest."""
        copies = {key: None if key in holders else text for key, text in self.scripts.items()}
        listed = orjson.dumps(list(copies.items())).decode().replace("<", "\\u003c")
        before, _, after = self.page.rpartition(SCRIPTS_MARK)
        names = dict.fromkeys(f"‘{holders[key]}’" for key in self.scripts if key in holders)
        before = before.replace(LOST_MARK, LOST.format(f"the output of {' and '.join(names) or self.name}"))
        page = f"{before}globalThis.explorableCopies={listed};{assets.script('copies').decode()}{after}"
        box = f'title="{escape(self.name)}" width="100%" height="{self.height}" style="border:0"'
        frame = f'<iframe {box} srcdoc="{escape(page)}"></iframe>{UNTRUSTED}'
        notes = "".join(f"<p><small>Note: {escape(note)}.</small></p>" for note in self.notes)
        return f"{frame}{notes}<script>{assets.script('host').decode()}</script>"


def _page(layout: Layout, id: str) -> str:
    layout.extras, layout.embed_assets["vega"] = EXTRAS, ""
    layout.files[layout.assets["script"]] = SCRIPTS_MARK.encode()
    style = (THEME / "styles" / "extras" / "in-a-cell.css").read_text(encoding="utf-8")
    layout.files[layout.assets["style"]] += assets.tightened(style).encode()
    return single_figure(layout, id)


@cache
def _vega() -> str:
    """With the transforms that few charts need, so that one copy serves all."""
    key = digest(generator_digest("charts"), library_state("vl_convert"))
    return for_all_sites(f"notebook-vega-{key}", partial(vega_bundle, rare=True)).decode()


def _compute(figure: LoadedFigure, folder: Path, limit: int) -> Catalog:
    catalog = Catalog(controls={control.id: control for control in figure.spec.controls})
    graph = Graph({figure.id: figure})
    admit(graph, figure.steps, limit)
    jobs = make_jobs(graph, Things(lambda value: False), lambda step: folder / str(step.serial))
    listed = list(jobs.values())
    with leaving_no_trace():
        failures = sweep(listed, Inline(graph), lambda *_: None, Progress(listed, quiet=True))
    catalog.mistakes.extend(mistake for mistakes in failures.values() for mistake in mistakes)
    gather(graph, jobs, folder, catalog)
    catalog.mistakes.raise_if_any()
    return catalog
