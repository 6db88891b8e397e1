"""Compares frames, specs and facts."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from explorable.check.report import Finding
from explorable.check.values import NOTHING, Difference, Rule, differences, largest_of
from explorable.errors import SiteError
from explorable.frames.catalog import DEFAULT_TOLERANCE, Catalog, Json
from explorable.frames.decode import decode_field
from explorable.frames.reader import Frames, StepFrames, read_json
from explorable.frames.scalars import decode_scalar
from explorable.frames.settings import parents_first
from explorable.frames.trees import Node, Output
from explorable.publish.outputs import Outputs, content_of
lazy from explorable.check.outputs import Side, output_differences

UNREADABLE = (SiteError, LookupError, TypeError, ValueError, AttributeError, RecursionError, zlib.error)


def _rules(id: str, catalog: Catalog) -> Callable[[str], Rule]:
    figure, rules = catalog.figures[id], {}
    for name, found in figure.fields.items():
        for column, samples in found.samples.items():
            path = f"{name}.{column}" if column else name
            rules[path] = Rule(figure.tolerance, largest_of(samples), path in catalog.singles[id])
    return lambda path: rules.get(path, Rule(figure.tolerance))


def compare_frames(id: str, old: Frames, catalog: Catalog) -> Iterator[tuple[str, Finding]]:
    """For each step and field that differs, the worst setting. Settings are matched by value, not by position."""
    earlier = {step.name: step for step in old.steps}
    rule_for = _rules(id, catalog)
    for step in Frames.of(catalog.figures[id]).steps:
        if step.name in earlier:
            yield from ((step.name, found) for found in _compare_step(id, earlier[step.name], step, rule_for))


def _compare_step(id: str, old: StepFrames, new: StepFrames, rule_for: Callable[[str], Rule]) -> Iterator[Finding]:
    alike = [control.to_json() for control in old.grid.controls] == [control.to_json() for control in new.grid.controls]
    worst: dict[str, Finding] = {}
    for number in range(len(new.grid)):
        before = number if alike else _same_setting(old, new, number)
        if before is None or (records := (old.record(before), new.record(number)))[0] == records[1]:
            continue
        for name in dict.fromkeys([*records[0], *records[1]]):
            pair = [record.get(name, NOTHING) for record in records]
            if pair[0] == pair[1]:
                continue
            if found := _worst_difference((old, new), pair, rule_for, name):
                (size, field, was, now), parts = found
                count = worst[name].count + 1 if name in worst else 1
                if name not in worst or size > worst[name].size:
                    setting = new.grid.setting(number)
                    spelt = {control.name: control.spelling(setting[control.id]) for control in new.grid.controls}
                    worst[name] = Finding("changed", id, spelt, field, was, now, size, parts=parts)
                worst[name].count = count
    yield from worst.values()


def _worst_difference(
    steps: tuple[StepFrames, StepFrames], stored: list[Any], rule_for: Callable[[str], Rule], name: str
) -> tuple[Difference, list[tuple[Node | None, Path]]] | None:
    """With it come the two versions of the part that differs, if the field is an output."""
    old, new = map(decode_field, stored)
    if not (isinstance(old, Output) and isinstance(new, Output)):
        old, new = (repr(one) if isinstance(one, Output) else one for one in (old, new))
        worst = max(differences(old, new, rule_for, name), key=lambda found: found.size, default=None)
        return (worst, []) if worst else None
    sides = [Side(output, step.path_of(0).parent) for output, step in zip((old, new), steps, strict=True)]
    if not (found := list(output_differences(sides[0], sides[1], rule_for(name), name))):
        return None
    position, worst = max(found, key=lambda pair: pair[1].size)
    return worst, [(next(iter(side.output.nodes[position:]), None), side.folder) for side in sides]


def _same_setting(old: StepFrames, new: StepFrames, number: int) -> int | None:
    setting = new.grid.setting(number)
    spellings = {control.id: control.spelling(setting[control.id]) for control in new.grid.controls}
    found: dict[str, int] = {}
    with suppress(SiteError, KeyError):
        for control in parents_first(old.grid.controls):
            found[control.id] = control.find(spellings[control.id], found)
        return old.grid.number(found)
    return None


def chunk_paths(frames: Frames) -> list[Path]:
    return [step.path_of(number) for step in frames.steps for number in range(-(-len(step.grid) // step.per_chunk))]


def sound_paths(frames: Frames) -> set[Path]:
    """Those that its chunks name."""
    named = re.compile(rb'\["audio",\{"src":("[^"]*")')
    return {
        chunk.parent / orjson.loads(name) for chunk in chunk_paths(frames) for name in named.findall(chunk.read_bytes())
    }


def compare_spec(path: str, out: Path, outputs: Outputs, tolerance: float) -> Iterator[Finding]:
    old, new = read_json(out / path), orjson.loads(content_of(outputs[path]))
    if path.endswith("/figure.json"):
        for manifest in (old, new):  # how frames are cut into chunks follows from the frames
            manifest["steps"] = [step["name"] for step in manifest["steps"]]
            manifest["controls"] = {control["name"]: control for control in manifest["controls"]}
    found = sorted(differences(old, new, lambda _: Rule(tolerance)), key=lambda difference: -difference.size)
    yield from (Finding("changed", path, {}, field, was, now, size) for size, field, was, now in found[:3])


def compare_facts(old: Json, new: Json, catalog: Catalog) -> Iterator[Finding]:
    for step in dict.fromkeys([*old, *new]):
        pair = [{name: decode_scalar(value) for name, value in facts.get(step, {}).items()} for facts in (old, new)]
        for size, field, was, now in differences(pair[0], pair[1], partial(_rule_of_fact, step, catalog)):
            yield Finding("changed", step, {}, field, was, now, size)


def _rule_of_fact(step: str, catalog: Catalog, name: str) -> Rule:
    """With the loosest tolerance among the figures of its module."""
    module = step.rpartition(".")[0]
    figures = [figure for id, figure in catalog.figures.items() if id.rpartition(".")[0] == module]
    tolerance = max((figure.tolerance for figure in figures), default=DEFAULT_TOLERANCE)
    return Rule(tolerance, single=name in catalog.singles.get(step, ()))
