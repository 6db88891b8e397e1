"""What steps cost last time, and what they would cost now."""

import time
from dataclasses import dataclass
from pathlib import Path

from explorable.cache import store
from explorable.errors import SiteError
from explorable.frames.combinations import KINDS
from explorable.frames.settings import count_settings, resolve
lazy from explorable.load.graph import Graph
lazy from explorable.model.steps import AnyStep
lazy from explorable.sweep.jobs import Job
lazy from explorable.sweep.ledger import Entry, Ledger
lazy from explorable.sweep.tasks import Task, perform

TRIAL_SECONDS = 20  # no trial run starts after this long


@dataclass
class History:
    parts: dict[str, str]
    seconds: float  # of one run
    size: float  # of one run's frames


@dataclass
class Cost:
    step: str
    figures: dict[str, int]  # those that need it, with their numbers of settings
    settings: int
    runs: int
    missing: int
    reason: str
    seconds: float | None
    size: float | None
    factors: list[str]  # its controls with their counts, if any has more values than its author listed


def remember_costs(jobs: dict[AnyStep, Job], ledger: Ledger, cache: Path) -> None:
    earlier: dict[str, History] = store.load(cache / "history") or {}
    history = {step.id: earlier[step.id] for step in jobs if step.id in earlier}
    for step, job in jobs.items():
        parts = ledger.entries[step].fingerprint.parts
        if job.runs:
            history[step.id] = History(parts, job.seconds / job.runs, job.size / job.runs)
        elif step.id in history and job.done:
            history[step.id].parts = parts
    store.save(cache / "history", history)


def estimate(graph: Graph, jobs: dict[AnyStep, Job], ledger: Ledger, cache: Path, trial: bool) -> list[Cost]:
    history: dict[str, History] = store.load(cache / "history") or {}
    missing = {step: len(job.todo) for step, job in jobs.items()}
    unknown = [step for step in jobs if trial and missing[step] and step.id not in history]
    trials = _try_once(unknown, jobs)
    costs = []
    for step, job in jobs.items():
        known = history.get(step.id) or trials.get(step.id)
        reason = _reason(job, ledger.entries[step], history.get(step.id)) if missing[step] else "cached"
        seconds = 0 if not missing[step] else known.seconds * missing[step] if known else None
        size = known.size * len(job.run_grid) if known else None
        figures = {one.id: count_settings(one.spec.controls) for one in graph.figures_of(step)}
        combines = any(control.kind in KINDS for control in step.controls)
        factors = [control.factor for control in step.controls] if combines else []
        counts = len(job.grid), len(job.run_grid), missing[step]
        costs.append(Cost(step.id, figures, *counts, reason, seconds, size, factors))
    return costs


def _reason(job: Job, entry: Entry, history: History | None) -> str:
    if history is None:
        return "it has not finished before" if len(job.todo) < len(job.run_grid) else "it is new"
    if changed := [name for name, part in entry.fingerprint.parts.items() if history.parts.get(name) != part]:
        return f"{' and '.join(changed[:2])} changed"
    if entry.version.outdated_by:
        return f"{entry.version.outdated_by} changed"
    if len(job.todo) < len(job.run_grid):
        return "some settings are new"
    return "a value that it uses changed, or its results are gone"


def _try_once(steps: list[AnyStep], jobs: dict[AnyStep, Job]) -> dict[str, History]:
    """Time the default setting of these steps and of those that feed them. Nothing is kept."""
    deadline = time.monotonic() + TRIAL_SECONDS
    values: dict[AnyStep, bytes] = {}
    found = {}
    for step in dict.fromkeys(member for listed in steps for member in listed.lineage):
        if time.monotonic() > deadline:
            break
        job, setting = jobs[step], resolve([control.spec for control in step.controls])
        blobs = [values[feeder.step] for feeder in job.feeders]
        outcome = perform(step, Task(step.id, list(job.logs), [setting], [list(range(len(blobs)))], list(blobs)))
        if outcome.mistakes:
            raise SiteError.of(outcome.mistakes)
        if results := outcome.results.get("values"):
            offered = list(step.over.spec.offered(setting)) if step.over else []
            values[step] = results[offered.index(setting[step.over.id]) if step.over and offered else 0]
        found[step.id] = History({}, outcome.seconds, sum(map(len, outcome.results.get("frames", ()))))
    return found
