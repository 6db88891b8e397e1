"""How wide text is in a chart, and ways to fit it into less room."""

import unicodedata
from collections.abc import Sequence
from itertools import takewhile

# Arial's widths, in ems. A table, and not a font on this machine, so that every machine lays a poster out alike.
_BY_WIDTH = {
    0.191: "'",
    0.222: "ijl‘’",
    0.26: "|",
    0.278: " !,./:;I[\\]ft·",
    0.333: "()-`r{}“”²³",
    0.389: '"*°',
    0.5: "^Jcksvxyz↑↓",
    0.556: "#$0123456789?L_abdeghnopqu–",
    0.611: "FTZ",
    0.667: "&ABEKPSVXY",
    0.722: "CDHNRUw",
    0.778: "GOQ",
    0.833: "Mm",
    0.944: "%W",
    1.0: "@—…←→",
}
WIDTHS = {letter: width for width, letters in _BY_WIDTH.items() for letter in letters}
USUAL_WIDTH = 0.584
FIRST_SQUARE_LETTER = 0x2E80  # Chinese, Japanese, Korean and emoji lie past here
FONT_METRICS = {"widths": WIDTHS, "usual": USUAL_WIDTH, "firstSquare": FIRST_SQUARE_LETTER}
ELLIPSIS = "…"


def text_width(text: str, size: float) -> float:
    bases = (
        unicodedata.normalize("NFD", letter)[0] if ord(letter) < FIRST_SQUARE_LETTER else letter for letter in text
    )
    return size * sum(WIDTHS.get(base, 1 if ord(base) >= FIRST_SQUARE_LETTER else USUAL_WIDTH) for base in bases)


def wrapped(text: str, size: float, room: float, most_lines: int) -> list[str] | None:
    """The text broken between words, or None if that cannot make it fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    fits = len(lines) <= most_lines and all(text_width(line, size) <= room for line in lines)
    return lines if fits else None


def _common_start(texts: list[str]) -> str:
    columns = zip(*texts, strict=False)
    return "".join(letters[0] for letters in takewhile(lambda letters: len(set(letters)) == 1, columns))


def shortened(texts: Sequence[str], size: float, room: float) -> dict[str, str]:
    """Each text that is too wide, cut at its end. Those that would then read alike keep the part that differs."""
    cut = {text: _cut(text, size, room) for text in texts}
    alike: dict[str, list[str]] = {}
    for text, short in cut.items():
        alike.setdefault(short, []).append(text)
    for group in (group for group in alike.values() if len(group) > 1):
        shared = _common_start(group)
        word_start = shared.rfind(" ") + 1
        start = word_start if text_width(shared[word_start:], size) < room / 3 else len(shared)
        head = _cut(shared[:start] + ELLIPSIS, size, room / 3)
        rests = [text[start:] for text in group]
        narrower = room - text_width(head, size)
        tails = shortened(rests, size, narrower) if start and narrower > 2 * size else {}
        cut |= {text: head + tails.get(rest, rest) for text, rest in zip(group, rests, strict=True)}
    return {text: short for text, short in cut.items() if short != text}


def _cut(text: str, size: float, room: float) -> str:
    if text_width(text, size) <= room:
        return text
    used = text_width(ELLIPSIS, size)
    for length, letter in enumerate(text):
        used += text_width(letter, size)
        if used > room:
            return text[: max(length, 1)].rstrip() + ELLIPSIS
    return text
