"""An author's mistakes: where, why, and what to try."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, NamedTuple


class Place(NamedTuple):
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        between = ", line " if " cell " in self.file else ":"
        return f"{self.file}{between}{self.line}" if self.line else self.file


NOWHERE = Place()
_NUMBER_OR_DATE = re.compile(r"-?\d[\d.:+ eT-]*")


@dataclass(frozen=True)
class Mistake:
    place: Place
    cause: str
    hint: str = ""
    detail: str = ""

    def __str__(self) -> str:
        head = f"{self.place}: {self.cause}" if self.place.file else self.cause
        return "\n    ".join([head, *self.detail.splitlines(), *self.hint.splitlines()])


class SiteError(Exception):
    """One or more mistakes in a site. Shown without a traceback."""

    in_a_notebook: ClassVar[Callable[[BaseException], str]] = str  # live.py puts in one that knows the cells

    def __init__(self, cause: str = "", hint: str = "", place: tuple[str, int] = NOWHERE, detail: str = "") -> None:
        super().__init__(cause)
        self.mistakes = [Mistake(Place(*place), cause, hint, detail)] if cause else []

    @classmethod
    def of(cls, mistakes: Iterable[Mistake]) -> SiteError:
        error = cls()
        error.mistakes = sorted(dict.fromkeys(mistakes), key=lambda mistake: mistake.place)
        return error

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.mistakes))

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of one."""
        return [SiteError.in_a_notebook(self)]


class Mistakes(list[Mistake]):
    """Collects mistakes so that one build reports them all."""

    def add(self, place: Place, cause: str, hint: str = "", detail: str = "") -> None:
        self.append(Mistake(place, cause, hint, detail))

    @contextmanager
    def at(self, place: Place = NOWHERE, prefix: str = "") -> Iterator[None]:
        """Record a `SiteError` and carry on. Mistakes that have no place yet get this one."""
        try:
            yield
        except SiteError as error:
            self.extend(
                mistake if mistake.place.file else replace(mistake, place=place, cause=prefix + mistake.cause)
                for mistake in error.mistakes
            )

    def raise_if_any(self) -> None:
        if self:
            raise SiteError.of(self)


def suggest(wrong: str, known: Iterable[str]) -> str:
    names = list(dict.fromkeys(known))
    return did_you_mean(wrong, names) or (f"Choose from: {choices(names)}." if names else "")


def did_you_mean(wrong: str, known: Iterable[str]) -> str:
    """A suggestion only if one name is close."""
    folded = {name.lower(): name for name in known}
    close = difflib.get_close_matches(wrong.lower(), folded, n=1, cutoff=0.7)
    return f"Did you mean '{folded[close[0]]}'?" if close else ""


def choices(valid: list[str]) -> str:
    """Every name, since the one that is wanted may be any. A reader can fill in a run of numbers or dates."""
    return abridge(valid) if all(map(_NUMBER_OR_DATE.fullmatch, valid)) else ", ".join(valid)


def abridge(names: list[str]) -> str:
    """For examples of what was found, and never for what may be chosen."""
    return ", ".join(names if len(names) <= 12 else [*names[:8], "…", *names[-2:]])


def shown_path(path: str | Path, root: str | Path = ".") -> str:
    """A path as the author would type it from the site's folder."""
    full, base = Path(os.path.abspath(path)), Path(os.path.abspath(root))
    return (full.relative_to(base) if full.is_relative_to(base) else full).as_posix()


def read_text(path: Path, root: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(shown_path(path, root), error.object[: error.start].count(b"\n") + 1)
        raise SiteError("the file is not UTF-8 text", "Save it as UTF-8.", place) from None
