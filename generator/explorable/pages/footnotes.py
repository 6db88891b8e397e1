"""A footnote that is cited only behind a lock goes behind that lock, since it may give the answer away."""

from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

LOCKS = ("lock", "predict")


def hold_back_footnotes(state: StateCore) -> None:
    """Runs once directives have their bodies as children."""
    start = next((n for n, token in enumerate(state.tokens) if token.type == "footnote_block_open"), None)
    if start is None:
        return
    opening, *inside, closing = state.tokens[start:]
    del state.tokens[start:]
    notes: dict[int, list[Token]] = {}
    for token in inside:
        notes.setdefault(token.meta["id"] if token.type == "footnote_open" else next(reversed(notes)), []).append(token)

    def place(tokens: list[Token], visible: set[int]) -> None:
        """End these tokens with the notes that they cite and that a reader cannot see already."""
        locks: list[Token] = []
        cited = list(_cited(tokens, locks))
        for id in cited:
            cited += {*_cited(notes[id], locks)}.difference(cited)
        if own := sorted(set(cited) - visible):
            tokens += [opening, *(token.copy() for id in own for token in notes[id]), closing]
        for lock in locks:
            prompt, revealed = _halves(lock)
            place(revealed, visible.union(own))
            lock.children = prompt + revealed

    place(state.tokens, set())


def _cited(tokens: Sequence[Token], locks: list[Token]) -> Iterator[int]:
    """Stops at what locks reveal, and lists those locks."""
    for token in tokens:
        if token.type == "footnote_ref":
            yield token.meta["id"]
        elif token.type == "directive" and token.meta["name"] in LOCKS:
            locks.append(token)
            yield from _cited(_halves(token)[0], locks)
        else:
            yield from _cited(token.children or (), locks)


def _halves(lock: Token) -> tuple[list[Token], list[Token]]:
    tokens = lock.children or []
    rules = (n + 1 for n, token in enumerate(tokens) if token.type == "hr" and token.level == tokens[0].level)
    cut = next(rules, len(tokens))
    return tokens[:cut], tokens[cut:]


def open_footnote(renderer: Any, tokens: Sequence[Token], position: int, *_: object) -> str:
    """With its own number, since a list may lack some."""
    number = tokens[position].meta["id"] + 1
    return f'<li id="fn{number}" class="footnote-item" value="{number}">'
