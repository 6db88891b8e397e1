"""Sizes, times and counts for people to read."""


def size(count: float) -> str:
    if count < 1000:
        return f"{count:.0f} B"
    return f"{count / 1e3:.0f} KB" if count < 1e6 else f"{count / 1e6:,.1f} MB"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def aligned(rows: list[list[str]], left: tuple[int, ...] = (0,)) -> str:
    """A table whose columns are flush right, except those in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = [[c.ljust(widths[n]) if n in left else c.rjust(widths[n]) for n, c in enumerate(row)] for row in rows]
    return "\n".join("  ".join(row).rstrip() for row in cells)
