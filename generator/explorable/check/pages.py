"""Compares pages by their text and markup. Posters are left out: their geometry depends on the machine's fonts."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import zip_longest

import orjson

from explorable.catalog import DEFAULT_TOLERANCE
from explorable.check.report import Finding
from explorable.check.values import NOTHING

_HASH = re.compile(r"-[0-9a-f]{12}(?=\.json|-\d+\.json)")
_NUMBER = re.compile(r"([-−]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?%?)")


def without_hash(text: str) -> str:
    """The names of frames, and of files that refer to them, change with a last digit."""
    return _HASH.sub("", text)


class _Tokens(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[tuple[int, str, bool]] = []  # line, text, and whether its numbers are computed
        self._computed: str | None = None  # the tag inside which they are
        self.feed(re.sub(r"<svg\b.*?</svg>", "<svg></svg>", html, flags=re.DOTALL))
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        names = dict(attrs)
        if "data-value" in names or "data-readout" in names:
            self._computed = tag
        listed = "".join(f' {name}="{value or ""}"' for name, value in attrs if name != "data-room")
        self.found.append(
            (self.getpos()[0], without_hash(f"<{tag}{listed}>"), names.get("role") == "img" or tag == "meta")
        )

    def handle_endtag(self, tag: str) -> None:
        self._computed = None if tag == self._computed else self._computed
        self.found.append((self.getpos()[0], f"</{tag}>", False))

    def handle_data(self, data: str) -> None:
        if text := " ".join(data.split()):
            self.found.append((self.getpos()[0], without_hash(text), self._computed is not None))


def compare_page(path: str, old: bytes, new: bytes, tolerance: float) -> Iterator[Finding]:
    """The first difference, if there is one."""
    texts = [orjson.loads(data)["html"] if path.endswith(".json") else data.decode() for data in (old, new)]
    embedded = path.startswith("embed/")  # its title is the figure's alt sentence
    for before, after in zip_longest(*(_Tokens(text).found for text in texts), fillvalue=(0, NOTHING, False)):
        if before[1] != after[1] and not ((after[2] or embedded) and _same_numbers(before[1], after[1], tolerance)):
            shared = next(n for n, pair in enumerate(zip_longest(before[1], after[1])) if pair[0] != pair[1])
            start = max(0, shared - 30)
            yield Finding("changed", path, {}, f"line {before[0] or after[0]}", before[1][start:], after[1][start:])
            return


def _same_numbers(old: str, new: str, tolerance: float) -> bool:
    before, after = _NUMBER.split(old), _NUMBER.split(new)
    if before[::2] != after[::2]:
        return False
    for pair in zip(before[1::2], after[1::2], strict=True):
        a, b = (float(text.replace(",", "").replace("−", "-").rstrip("%")) for text in pair)
        allowed = tolerance * max(abs(a), abs(b), 1e-5)
        if tolerance != DEFAULT_TOLERANCE:  # then a change that is let pass can also tip the last printed digit
            last_digit = 10.0 ** -len(pair[0].rstrip("%").partition(".")[2])
            allowed = tolerance * max(abs(a), 100 if pair[0].endswith("%") else 1) + 1.001 * last_digit
        if abs(a - b) > allowed:
            return False
    return True
