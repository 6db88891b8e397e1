"""Tests the author's claims against the frames that were just swept."""

from functools import cache
from typing import Any

from explorable.errors import SiteError
from explorable.frames.catalog import Catalog
from explorable.frames.reader import Frames
from explorable.load.graph import Graph
from explorable.load.modules import explain
from explorable.load.seeds import seed_from
from explorable.model.figures import Claim, Figure
from explorable.model.host import current_host, hosted_by


class _AlreadyReported(Exception):
    """A claim asked for a frame of a figure that failed."""


class _Swept:
    """Answers `figure.at()` by looking the frame up."""

    def __init__(self, graph: Graph, catalog: Catalog) -> None:
        self._figures = graph.figures
        self._specs = catalog.figures
        self._frames = cache(lambda id: Frames.of(catalog.figures[id]))
        self._otherwise = current_host()
        self.asked_for: set[str] = set()
        self.is_all_it_saw = True

    def frame(self, figure: Figure, values: dict[str, Any]) -> dict[str, Any]:
        if figure.id not in self._figures or self._figures[figure.id].steps is not figure.steps:
            self.is_all_it_saw = False
            return self._otherwise.frame(figure, values)
        if figure.id not in self._specs:
            raise _AlreadyReported
        self.asked_for.add(figure.id)
        return self._frames(figure.id).at(self._figures[figure.id].setting(values))

    def html(self, figure: Figure) -> str:
        self.is_all_it_saw = False
        return self._otherwise.html(figure)

    def display(self, figure: Figure) -> None:
        pass

    def announce(self, figure: Figure) -> None:
        pass


def try_claims(claims: list[Claim], graph: Graph, catalog: Catalog) -> set[str] | None:
    """The ids of the figures that they looked at, if all held, and they asked for nothing but swept frames."""
    swept, tested, mistakes = _Swept(graph, catalog), catalog.claims, len(catalog.mistakes)
    with hosted_by(swept):
        for claim in claims:
            neighbours = [found for found in claim.in_reach().values() if found.id and found.home is claim.home]
            if not any(catalog.is_broken(found.id) for found in neighbours):
                _try(claim, catalog)
    all_held = catalog.claims - tested == len(claims) and len(catalog.mistakes) == mistakes
    return swept.asked_for if all_held and swept.is_all_it_saw else None


def _try(claim: Claim, catalog: Catalog) -> None:
    name = claim.function.__name__
    seed_from(name)
    try:
        verdict = claim.function()
        if verdict is not None and not verdict:
            raise SiteError(f"it returned {verdict}")
    except _AlreadyReported:
        return
    except (Exception, SystemExit) as error:
        catalog.mistakes.extend(explain(error, claim.place, f"the claim '{name}' does not hold: "))
    catalog.claims += 1
