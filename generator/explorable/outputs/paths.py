"""Matplotlib's paths, written shortly."""

import re
from functools import lru_cache

import numpy as np
import orjson

_NUMBER = re.compile(r"-?[\d.]+")
Bounds = tuple[float, float, float, float]  # left, top, right, bottom


def number(value: float | str, decimals: int = 2) -> str:
    return f"{round(float(value), decimals) + 0.0:.10g}"


def short_path(written: str) -> str:
    """Long lines go from point to point in tenths, a seventh of a pixel. Curves and small shapes keep hundredths."""
    return _remembered(written) if len(written) < 2000 else _shortened(written)


def _shortened(written: str) -> str:
    return "".join(_subpath(part) for part in written.split("M")[1:])


_remembered = lru_cache(maxsize=4096)(_shortened)


def _subpath(part: str) -> str:
    if "C" in part or "Q" in part or part.count("L") < 12 or "L" in part.partition("z")[2]:
        rounded = _NUMBER.sub(lambda found: number(found[0]), " ".join(part.split()))
        return "M" + re.sub(r" ?([A-Za-z]) ?| (?=-)", lambda found: found[1] or "", rounded)
    numbers = ",".join(part.replace("L", "").replace("z", "").split())
    points = np.array(orjson.loads(f"[{numbers}]"), dtype=float).reshape(-1, 2)
    tenths = np.rint(points * 10)  # rounded before they are subtracted, so that no error adds up
    steps = np.diff(tenths, axis=0)
    moves = steps[steps.any(axis=1)] if steps.any() else steps[:1]
    return f"M{_listed(tenths[0])}l{_listed(moves)}{'z' * ('z' in part)}"


def _listed(tenths: np.ndarray) -> str:
    text = b"," + orjson.dumps(tenths.ravel() / 10 + 0.0, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    for long, short in ((b".0,", b","), (b",0.", b",."), (b"-0.", b"-."), (b",-", b"-"), (b",", b" ")):
        text = text.replace(long, short)
    return text.strip().decode()


def path_bounds(written: str) -> Bounds | None:
    """Of a path as Matplotlib writes it, in absolute coordinates. A curve lies within its control points."""
    numbers = [float(found) for found in _NUMBER.findall(written)]
    across, down = numbers[::2], numbers[1::2]
    return (min(across), min(down), max(across), max(down)) if down else None


def path_points(short: str) -> list[np.ndarray]:
    """The points of each subpath of a shortened path."""
    subpaths = []
    for part in short.split("M")[1:]:
        points = np.array(_NUMBER.findall(part), dtype=float).reshape(-1, 2)
        subpaths.append(points.cumsum(axis=0) if "l" in part else points)
    return subpaths
