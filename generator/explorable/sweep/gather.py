"""After the sweep: packs each figure's frames and collects facts."""

from dataclasses import replace
from pathlib import Path

import orjson

from explorable.cache import store
from explorable.cache.last_catalog import chunks_intact
from explorable.digests import digest
from explorable.errors import Mistakes, SiteError
from explorable.frames.catalog import Catalog, FigureSpec, OutputSpec, Packed
from explorable.frames.pack import pack
from explorable.load.figures import LoadedFigure
from explorable.load.graph import Graph
from explorable.model.steps import AnyStep
from explorable.sweep.jobs import Job


def gather(graph: Graph, jobs: dict[AnyStep, Job], folder: Path, catalog: Catalog) -> None:
    for step, job in jobs.items():
        if not job.done:
            catalog.broken.add(step.id)
        elif "facts" in job.logs:
            catalog.facts[step.id] = orjson.loads(next(job.logs["facts"].read(job.keys)))
            catalog.singles[step.id] = _singles(job)
    for figure in graph.figures.values():
        if all(jobs[step].done for step in figure.steps):
            with catalog.mistakes.at(figure.spec.place, f"figure '{figure.id}': "):
                catalog.figures[figure.id] = _with_frames(figure, jobs, folder)
                catalog.singles[figure.id] = {name for step in figure.steps for name in _singles(jobs[step])}
        if figure.id not in catalog.figures:
            catalog.broken.add(figure.id)


def _with_frames(figure: LoadedFigure, jobs: dict[AnyStep, Job], folder: Path) -> FigureSpec:
    needed = {step for listed in figure.steps for step in listed.lineage}
    packed = [_packed(jobs[step], folder) for step in figure.steps]
    spec = replace(figure.spec, steps=packed, seconds=sum(jobs[step].seconds for step in needed))
    spec.notes = [note for step in figure.steps for note in step.notes]
    _refuse_shared_names(figure, spec)
    _refuse_blank_steps(figure, spec)
    return with_outputs_shown(spec)


def with_outputs_shown(spec: FigureSpec) -> FigureSpec:
    """A figure without `chart=` shows them all, which is known only once its steps have run."""
    return spec if spec.panels or not spec.outputs else replace(spec, panels=[OutputSpec(1, None, {}, spec.outputs)])


def _refuse_blank_steps(figure: LoadedFigure, spec: FigureSpec) -> None:
    for step, packed in zip(figure.steps, spec.steps, strict=True):
        own = packed.fields.get(step.name)
        if (
            own
            and own.kind == "output"
            and len(packed.fields) == 1
            and not (own.stages.shows_anything or step.may_be_blank)
        ):
            cause = f"the step '{step.name}' returns nothing, and at no setting does it draw or print anything"
            raise SiteError(cause, "Is a return missing?", step.place)


def _singles(job: Job) -> set[str]:
    lists = set(job.logs["singles"].read(job.keys)) if "singles" in job.logs else set()
    return {name for names in lists for name in orjson.loads(names)}


def find_packed(job: Job, folder: Path) -> tuple[Path, Packed | None]:
    """Where a job's chunks belong, and those chunks if they are there."""
    folder = folder / digest(str(job.logs["frames"].path), repr(job.grid.ids), repr(job.keys))
    packed: Packed | None = store.load(folder / "packed")
    return folder, packed if packed and packed.folder == folder and chunks_intact(packed) else None


def _packed(job: Job, folder: Path) -> Packed:
    folder, packed = find_packed(job, folder)
    if packed is None:
        packed = pack(job.step.name, job.grid, job.records(), folder)
        store.save(folder / "packed", packed)
    return packed


def _refuse_shared_names(figure: LoadedFigure, spec: FigureSpec) -> None:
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
