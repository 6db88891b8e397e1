"""Looks frames up in chunks, whether in the cache or in a published folder."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from explorable.digests import digest
from explorable.errors import SiteError
from explorable.frames.catalog import FigureSpec, Json
from explorable.frames.decode import decode_field
from explorable.frames.settings import ControlSpec, Grid, Setting
from explorable.frames.trees import elements, restore

FORMAT = 1
FORMAT_WITH_OUTPUTS = 2


class StepFrames:
    def __init__(self, name: str, grid: Grid, per_chunk: int, path_of: Callable[[int], Path]) -> None:
        self.name, self.grid, self.per_chunk, self.path_of = name, grid, per_chunk, path_of
        self._chunk = lru_cache(maxsize=256)(lambda number: read_json(path_of(number)))

    def _entry(self, number: int) -> Any:
        return self._chunk(number // self.per_chunk)[number % self.per_chunk]

    def owner(self, number: int, name: str) -> int:
        """The setting that stores this field's value: settings with one owner have the same value."""
        entry = self._entry(number)
        if isinstance(entry, int):
            return self.owner(entry, name)
        stored = entry.get(name)
        return stored.get("same", number) if isinstance(stored, dict) else number

    def record(self, number: int) -> Json:
        entry = self._entry(number)
        if isinstance(entry, int):
            return self.record(entry)
        return {name: self._whole(name, stored) for name, stored in entry.items()}

    def _whole(self, name: str, stored: Any) -> Any:
        if isinstance(stored, dict) and "same" in stored:
            return self._whole(name, self._entry(stored["same"])[name])
        if isinstance(stored, dict) and "base" in stored:
            base = list(elements(self._entry(stored["base"])[name]["output"]))
            return {"output": [restore(node, base) for node in stored["output"]]}
        return stored

    def holders(self, number: int, name: str) -> list[int]:
        """The settings whose entries are read to get this field."""
        owner = self.owner(number, name)
        stored = self._entry(owner).get(name)
        return [number, owner, *([stored["base"]] if isinstance(stored, dict) and "base" in stored else [])]

    def distinct(self, name: str) -> Iterator[tuple[int, Any]]:
        """Each stored value of a field, with the first setting that has it."""
        for number in range(len(self.grid)):
            if self.owner(number, name) == number and name in (entry := self._entry(number)):
                yield number, entry[name]


class Frames:
    def __init__(self, controls: list[ControlSpec], steps: list[StepFrames]) -> None:
        self.controls, self.steps = controls, steps

    @classmethod
    def of(cls, figure: FigureSpec) -> Frames:
        steps = [
            StepFrames(step.name, _grid(figure.controls, step.controls), step.per_chunk, _numbered(step.folder, ""))
            for step in figure.steps
        ]
        return cls(figure.controls, steps)

    @classmethod
    def published(cls, folder: Path) -> Frames:
        stored = read_json(folder / "figure.json")
        if stored.get("format") not in (FORMAT, FORMAT_WITH_OUTPUTS):
            raise SiteError(f"{folder} is in format {stored.get('format')}, and this explorable reads formats 1 and 2")
        controls = [ControlSpec.from_json(control) for control in stored["controls"]]
        steps = []
        for step in stored["steps"]:
            grid = _grid(controls, [id for axis in step["axes"] for id in axis["controls"]])
            steps.append(StepFrames(step["name"], grid, step["perChunk"], _numbered(folder, f"{step['prefix']}-")))
        return cls(controls, steps)

    def stored(self, setting: Setting) -> Json:
        return {name: value for step in self.steps for name, value in step.record(step.grid.number(setting)).items()}

    def at(self, setting: Setting) -> Json:
        return {name: decode_field(stored) for name, stored in self.stored(setting).items()}


def manifest(figure: FigureSpec) -> Json:
    """The content of figure.json: all that is needed to find the frame for a setting."""
    steps = []
    for step in figure.steps:
        axes = [
            {"controls": axis.ids, "size": len(axis.rows)} | ({"rows": axis.rows} if len(axis.ids) > 1 else {})
            for axis in _grid(figure.controls, step.controls).axes
        ]
        steps.append({"name": step.name, "axes": axes, "perChunk": step.per_chunk, "prefix": step.prefix})
    controls = [control.to_json() for control in figure.controls]
    version = FORMAT_WITH_OUTPUTS if figure.outputs else FORMAT
    return {"format": version, "controls": controls, "steps": steps, "alt": figure.alt, "cursors": figure.cursors}


def frames_digest(figure: FigureSpec) -> str:
    """Changes with its controls and with any frame, but not with its words."""
    return digest(orjson.dumps(manifest(figure) | {"alt": ""}))


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(path.read_bytes())
    except (OSError, orjson.JSONDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SiteError(f"cannot read {path}: {cause}", "Run `explorable build`.") from None


def _grid(controls: list[ControlSpec], ids: list[str]) -> Grid:
    return Grid(control for control in controls if control.id in ids)


def _numbered(folder: Path, prefix: str) -> Callable[[int], Path]:
    return lambda number: folder / f"{prefix}{number}.json"
