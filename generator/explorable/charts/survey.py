"""Asks Vega what a domain comes to at every setting.

The plain way runs the chart's own transforms on every distinct frame. `extremes.py` names a few frames that are enough
where that can be proved.
"""

from dataclasses import dataclass, field
from typing import Any

from explorable.charts.cases import Cases
from explorable.charts.draft import Draft, Inputs, Trace
from explorable.charts.extremes import Extremes, Question
from explorable.charts.feeds import with_feeds
from explorable.frames.catalog import Json
from explorable.frames.settings import Setting


@dataclass
class Answer:
    inputs: Inputs
    cases: Cases
    found: list[tuple[Setting, list[Any]]] = field(default_factory=list)  # the default setting comes first
    sorted: list[Any] | None = None  # the categories of all frames, if the question has a sort
    exact: bool = False  # whether no setting can give anything else

    @property
    def extent(self) -> list[float]:
        return extent_of([domain for _, domain in self.found])


def extent_of(domains: list[list[Any]]) -> list[float]:
    ends = [end for domain in domains for end in domain if isinstance(end, int | float)]
    return [min(ends), max(ends)] if ends else []


def survey(
    draft: Draft, questions: list[Question], limited: bool = True, data: list[Json] | None = None
) -> list[Answer]:
    """`data` are more datasets for the questions to refer to. Unless `limited`, no setting is left out."""
    if not questions:
        return []
    probes = [_probe(number, question) for number, question in enumerate(questions)]
    spec: Json = {key: draft.vega[key] for key in ("signals", "projections", "width", "height") if key in draft.vega}
    spec |= {"data": [*draft.vega["data"], *(data or ())], "scales": [*draft.scales.values(), *probes]}
    trace = draft.trace(spec)
    groups: dict[frozenset[str], list[int]] = {}  # asked apart, their controls add up and do not multiply
    for number, probe in enumerate(probes):
        groups.setdefault(frozenset(draft.from_the_frame(trace.scales[probe["name"]])), []).append(number)
    answers: dict[int, Answer] = {}
    for names, numbers in groups.items():
        group = _Group(draft, spec, trace, {probes[number]["name"]: questions[number] for number in numbers})
        answers |= zip(numbers, group.answers(names, limited), strict=True)
    return [answers[number] for number in range(len(questions))]


def _probe(number: int, question: Question) -> Json:
    """A scale that does nothing to its domain."""
    domain = question.parts[0] if len(question.parts) == 1 else {"fields": question.parts}
    kind = {"type": "ordinal"} if question.discrete else {"type": "linear", "zero": False}
    return {"name": f"probe {number}", "domain": domain | ({"sort": question.sort} if question.sort else {})} | kind


@dataclass
class _Group:
    """Questions that have the same inputs, by the names of their probes."""

    draft: Draft
    spec: Json
    trace: Trace
    questions: dict[str, Question]

    def answers(self, names: frozenset[str], limited: bool) -> list[Answer]:
        whole = Cases(self.draft, names, whole=True)
        extremes = Extremes(whole, self.spec, self.questions)
        proved = {}
        if provable := extremes.provable():
            answers = self._ask(whole, extremes.settings(provable), provable, complete=True)
            proved = {name: answer for name, answer in answers.items() if extremes.reached(name, answer.found)}
        if rest := [name for name in self.questions if name not in proved]:
            # The reader can have tried any of the rows, so no list of settings covers them.
            tried = any(source.rows == "tried" for source in whole.sources.values())
            cases = whole if tried else Cases(self.draft, names)
            settings, complete = cases.every(limited)
            if not complete:
                settings = cases.distinct([*settings, *extremes.likely()])
            proved |= self._ask(cases, settings, rest, complete and not tried)
        return [proved[name] for name in self.questions]

    def _ask(self, cases: Cases, settings: list[Setting], names: list[str], complete: bool) -> dict[str, Answer]:
        needed = Inputs.of_all(self.trace.scales[name] for name in names)
        asked = [
            {"scale": name, "parts": self.questions[name].parts, "sort": self.questions[name].sort} for name in names
        ]
        plot = with_feeds(self.draft, self._only(needed), self.trace, reuse=False) | {"steady": True}
        replies = cases.ask("domains", settings, spec=plot, questions=asked)
        answers = {}
        for name, reply in zip(names, replies, strict=True):
            inputs = self.trace.scales[name]
            inputs = Inputs(inputs.data, inputs.signals, inputs.scales - {name}, inputs.selected)
            exact = complete and not reply["chance"] and inputs.settled_by_the_setting
            found = list(zip(settings, reply["found"], strict=True))
            answers[name] = Answer(inputs, cases, found, reply.get("sorted"), exact)
        return answers

    def _only(self, needed: Inputs) -> Json:
        """The spec without all that the answers do not depend on."""
        signals = [signal for signal in self.spec["signals"] if signal["name"] in needed.signals]
        return self.spec | {
            "signals": [{key: part for key, part in signal.items() if key != "on"} for signal in signals],
            "data": [dataset for dataset in self.spec["data"] if dataset["name"] in needed.data],
            "scales": [scale for scale in self.spec["scales"] if scale["name"] in needed.scales],
            "projections": [one for one in self.spec.get("projections", ()) if one["name"] in needed.scales],
        }
