"""Orders of categories."""

from collections.abc import Iterable, Sequence
from typing import Any


def merge_orders(orders: Iterable[Sequence[Any]]) -> list[Any]:
    """Their union, in the first one's order. A category that is new goes beside its neighbours."""
    merged: list[Any] = []
    known: set[Any] = set()
    for order in orders:
        if known.issuperset(order):
            continue
        # New categories follow the known one before them. Those at the start go before the first known one.
        following: dict[Any, list[Any]] = {}
        leading: list[Any] = []
        run = leading
        for category in order:
            if category in known:
                run = following.setdefault(category, [])
            else:
                run.append(category)
        if following:
            start = merged.index(next(iter(following)))
            merged[start:start] = leading
            merged = [one for category in merged for one in (category, *following.get(category, ()))]
        else:
            merged += leading
        known.update(order)
    return merged


def agrees(whole: Sequence[Any], orders: Iterable[Sequence[Any]]) -> bool:
    """Whether each of these orders is that of `whole`, with some categories left out."""
    place = {category: number for number, category in enumerate(whole)}
    return all(list(order) == sorted(order, key=place.__getitem__) for order in orders)
