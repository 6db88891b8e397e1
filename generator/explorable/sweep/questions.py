"""What passes between `serve` and a process that computes previews."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorable.frames.catalog import FigureSpec, Json
from explorable.sweep.request import Request

ONE_FRAME = "This was found in a single frame. The sweep may yet clear it."
Spellings = tuple[tuple[str, str], ...]  # control ids with values, as in a page's address


@dataclass
class Commission:
    request: Request
    modules: frozenset[str]
    scratch: Path

    def previewer(self) -> Any:
        """None for the one of modules."""


@dataclass
class Glimpse:
    """A figure or a step's facts, ahead of the build."""

    figure: FigureSpec | None = None
    partial: list[int] = field(default_factory=list)  # the positions of the steps of which it has only one frame
    facts: Json | None = None


class Unavailable(Exception):
    """There is no preview of this. The build will show it, or say what is wrong."""
