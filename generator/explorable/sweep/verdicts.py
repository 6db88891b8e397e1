"""Remembers that a module's claims held, so that an edit to a chart does not test them again."""

from dataclasses import dataclass
from pathlib import Path

from explorable.cache import store
from explorable.cache.inputs import Seen, States, stamp
from explorable.digests import digest
from explorable.frames.catalog import Catalog
from explorable.frames.reader import frames_digest
from explorable.load.graph import Graph
from explorable.model.figures import Claim
from explorable.sweep.claims import try_claims
from explorable.sweep.ledger import Ledger
from explorable.sweep.runner import Runner


@dataclass
class _Verdict:
    """All that a module's claims rested on when they held. They count together, since one may prepare for the next."""

    code: str
    frames: dict[str, str]  # a digest for each figure that they looked at
    states: States


class Verdicts:
    def __init__(self, cache: Path, runner: Runner, ledger: Ledger, catalog: Catalog) -> None:
        self._file, self._runner, self._ledger, self._catalog = cache / "verdicts", runner, ledger, catalog
        self._known: dict[str, _Verdict] = store.load(self._file) or {}

    def test(self, graph: Graph, claims: list[Claim]) -> Seen:
        """Returns what they used, now or when they were last tested."""
        by_module: dict[str, list[Claim]] = {}
        for claim in claims:
            by_module.setdefault(claim.module, []).append(claim)
        known = {module: self._known[module] for module in by_module if module in self._known}
        stamps = {one: stamp(one) for verdict in known.values() for one in verdict.states}
        standing = {module: verdict for module, verdict in known.items() if self._inputs_stand(verdict)}
        held: dict[str, _Verdict] = {}

        def test_the_others() -> None:
            codes = {module: self._code_of(own) for module, own in by_module.items()}  # before any runs
            for module, own in by_module.items():
                if module in standing and codes[module] == standing[module].code:
                    self._catalog.claims += len(own)
                elif (figures := try_claims(own, graph, self._catalog)) is not None and (code := codes[module]):
                    held[module] = _Verdict(code, {id: self._frames_of(id) for id in figures}, {})

        seen = self._runner.observe(test_the_others)
        if held and (states := self._ledger.grounds(seen)) is not None:
            for verdict in held.values():
                verdict.states = states  # those of all, since one claim may keep what it has read for another
            store.save(self._file, self._known | held)
        seen.inputs = {one: stamps[one] for verdict in standing.values() for one in verdict.states} | seen.inputs
        return seen

    def _code_of(self, claims: list[Claim]) -> str:
        code = self._runner.code.of_claims(claims)
        return code and digest(code, repr(self._runner.changed_variables))

    def _inputs_stand(self, verdict: _Verdict) -> bool:
        if any(self._frames_of(id) != frames for id, frames in verdict.frames.items()):
            return False
        return self._ledger.still_holds(verdict.states)

    def _frames_of(self, id: str) -> str:
        figure = self._catalog.figures.get(id)
        return frames_digest(figure) if figure else ""
