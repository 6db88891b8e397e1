"""After the sweep: packs each figure's frames, collects facts and tests claims."""

from dataclasses import replace
from pathlib import Path

import orjson

from explorable.cache import store
from explorable.cache.last_catalog import chunks_intact
from explorable.catalog import Catalog, FigureSpec, Packed
from explorable.digests import digest
from explorable.errors import Mistakes, SiteError
from explorable.frames.pack import pack
from explorable.frames.reader import Frames
from explorable.frames.settings import Setting
from explorable.load.describe import describe_figure
from explorable.load.graph import Graph
from explorable.load.modules import explain
from explorable.model.figures import Figure
from explorable.model.steps import AnyStep
from explorable.sweep.jobs import Job
from explorable.sweep.seeds import seed_from


class _AlreadyReported(Exception):
    """A claim asked for a frame of a figure that failed."""


def gather(graph: Graph, jobs: dict[AnyStep, Job], folder: Path, catalog: Catalog) -> None:
    for step, job in jobs.items():
        if not job.done:
            catalog.broken.add(step.id)
        elif "facts" in job.logs:
            catalog.facts[step.id] = orjson.loads(next(job.logs["facts"].read(job.keys)))
            catalog.singles[step.id] = _singles(job)
    for figure in graph.figures:
        figure.look_up = _unavailable
        if all(jobs[step].done for step in figure.steps):
            with catalog.mistakes.at(figure.place, f"figure '{figure.id}': "):
                spec = replace(describe_figure(figure), steps=[_packed(jobs[step], folder) for step in figure.steps])
                _refuse_shared_names(figure, spec)
                spec.seconds = sum(
                    jobs[step].seconds for step in {s for listed in figure.steps for s in listed.lineage}
                )
                catalog.figures[figure.id] = spec
                catalog.singles[figure.id] = {name for step in figure.steps for name in _singles(jobs[step])}
                figure.look_up = Frames.of(spec).at
        if figure.id not in catalog.figures:
            catalog.broken.add(figure.id)


def _singles(job: Job) -> set[str]:
    lists = set(job.logs["singles"].read(job.keys)) if "singles" in job.logs else set()
    return {name for names in lists for name in orjson.loads(names)}


def _unavailable(setting: Setting) -> dict[str, object]:
    raise _AlreadyReported


def _packed(job: Job, folder: Path) -> Packed:
    folder = folder / digest(str(job.logs["frames"].path), repr(job.grid.ids), repr(job.keys))
    packed: Packed | None = store.load(folder / "packed")
    if packed is None or packed.folder != folder or not chunks_intact(packed):
        packed = pack(job.step.name, job.grid, job.records, folder)
        store.save(folder / "packed", packed)
    return packed


def _refuse_shared_names(figure: Figure, spec: FigureSpec) -> None:
    mistakes = Mistakes()
    owners: dict[str, str] = {}
    for step, packed in zip(figure.steps, spec.steps, strict=True):
        for name, found in packed.fields.items():
            if name in owners:
                cause = f"in '{figure.id}', the steps '{owners[name]}' and '{step.name}' both publish '{name}'"
                mistakes.add(step.place, cause, "Rename one of them.")
            if name in figure.controls and found.kind == "scalar":
                cause = f"the step '{step.name}' publishes a scalar '{name}', which is the name of a control"
                mistakes.add(step.place, cause, "Leave it out: charts and prose can use the control itself.")
            owners[name] = step.name
    if len({step.name for step in figure.steps}) < len(figure.steps):
        raise SiteError("it lists two steps that have the same name")
    mistakes.raise_if_any()


def try_claims(graph: Graph, catalog: Catalog) -> None:
    for claim in graph.claims:
        name = claim.function.__name__
        if any(
            catalog.is_broken(found.id) for found in claim.in_reach().values() if found.id and found.home is claim.home
        ):
            continue
        seed_from(name)
        try:
            verdict = claim.function()
            if verdict is not None and not verdict:
                raise SiteError(f"it returned {verdict}")
        except _AlreadyReported:
            continue
        except (Exception, SystemExit) as error:
            catalog.mistakes.extend(explain(error, claim.place, f"the claim '{name}' does not hold: "))
        catalog.claims += 1
