"""Where a control, step or figure was defined, and the names that were in reach there."""

import itertools
import sys
from types import FrameType
from typing import Any

from explorable.config import Config
from explorable.errors import Place, SiteError, shown_path

_serials = itertools.count()


class Definition:
    """Something that takes its name from the variable that holds it."""

    def __init__(self) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("explorable."):
            frame = frame.f_back
        self.serial = next(_serials)
        self.place = Place(shown_path(frame.f_code.co_filename), frame.f_lineno)
        self.id = self.name = ""
        self._frame = frame
        self._earlier = {name: value for name, value in self._now().items() if isinstance(value, Definition)}
        running = _running_module(frame)
        self.home, self.statement_line = running.f_globals, running.f_lineno
        if recorded is not None:
            recorded.append(self)

    def _now(self) -> dict[str, Any]:
        return {**self._frame.f_globals, **self._frame.f_locals}

    @property
    def module(self) -> str:
        return str(self.home.get("__name__"))

    def in_reach(self) -> dict[str, Definition]:
        """A name means what it meant at the definition, except in a notebook, where cells are run again."""
        now = {name: value for name, value in self._now().items() if isinstance(value, Definition)}
        return self._earlier | now if self.module == "__main__" else now | self._earlier

    def take_name(self, owner: str = "", fallback: str = "") -> None:
        """Be named after a module's variable or, if made inside a function, after the figure that `owner` names."""
        if self.id:
            return
        if name := self.name or next((name for name, value in self.home.items() if value is self), ""):
            self.name, self.id = name, f"{main_name if self.module == '__main__' else self.module}.{name}"
        elif owner and (name := next((name for name, value in self._now().items() if value is self), fallback)):
            self.name, self.id = name, f"{owner}.{name}"


# While a build imports a site, everything defined, in order.
recorded: list[Definition] | None = None
main_name = "__main__"  # what the ids of a notebook's definitions start with
max_frames = Config.max_frames  # the site's, for `interact`


def _running_module(frame: FrameType) -> FrameType:
    outer: FrameType | None = frame
    while outer and outer.f_code.co_name != "<module>":
        outer = outer.f_back
    return outer or frame


def require_text(function: str, **arguments: Any) -> None:
    """Refuses now, at the author's line, what would otherwise fail far from it."""
    for name, value in arguments.items():
        if not isinstance(value, str):
            raise SiteError(f"in {function}(), '{name}' must be text, not {type(value).__name__}")
