"""Keeps each step's results together with the inputs that they depend on."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from explorable.cache.fingerprint import Fingerprint
from explorable.cache.inputs import Input, Present, Seen, Stamps, States, all_under, stamp
from explorable.cache.readers import named_paths
from explorable.cache.shelf import Shelf, Version
from explorable.config import Site
from explorable.digests import digest
from explorable.load.modules import local_sources
from explorable.model.steps import AnyStep
from explorable.sweep.runner import Runner

NAMES = Input("names")


@dataclass
class Entry:
    fingerprint: Fingerprint
    version: Version
    standing: Stamps = field(default_factory=dict)  # inputs that count although no run is seen to read them
    replaced: set[str] = field(default_factory=set)
    unseen: bool = False


class Ledger:
    def __init__(self, site: Site, cache: Path, runner: Runner, present: Present) -> None:
        self._runner, self._present = runner, present
        self._shelf = Shelf(cache / "steps", present)
        self._names = present.files.names()
        self._edited: set[str] = set()  # while something was reading them
        self.written = set(runner.at_import.written)
        present.code_state = runner.code.module_state
        sources = {*sys.path, *(source.path for source in local_sources.values())}
        # Native code and top-level statements may have kept these. Code itself is in the fingerprints.
        self._at_import = {one: was for one, was in runner.at_import.inputs.items() if one.subject not in sources}
        self._for_all: Stamps = {one: None for one in self._at_import if one.kind in ("library", "variable")}
        self._for_all[Input("setup")] = None
        for path in site.config.inputs:
            self._for_all |= all_under(os.path.normpath(site.root / path))
        self.entries: dict[AnyStep, Entry] = {}
        for step in runner.graph.steps.values():
            self._enter(step)

    def _enter(self, step: AnyStep) -> None:
        fingerprint = self._runner.code.fingerprint(step)
        feeders = {f"the step {one.name}": self.entries[one].version.folder.name for one in step.inputs.values()}
        fingerprint.parts |= feeders | {"the environment": digest(repr(self._runner.changed_variables))}
        key = digest(fingerprint.digest, *feeders.values(), fingerprint.parts["the environment"])
        entry = self.entries[step] = Entry(fingerprint, self._shelf.version(key), dict(self._for_all))
        by_statement = self._runner.observer.by_statement
        for statement in fingerprint.statements:
            read = {one for line in statement.lines for one in by_statement.get((statement.module, line), ())}
            entry.standing |= {one: self._at_import[one] for one in read & self._at_import.keys()}

    def note(self, step: AnyStep, seen: Seen, worker_import: Stamps) -> None:
        """Call this before the results are logged. `worker_import` is what a spawned worker read as it imported."""
        entry = self.entries[step]
        self.written |= seen.written
        entry.replaced |= seen.replaced
        if seen.unseen and not entry.unseen:
            entry.unseen = True
            texts = self._runner.code.texts(step)
            named = self.named([*texts, *(os.environ[name] for name in texts & os.environ.keys())], outside=True)
            entry.standing |= self._at_import | {
                one: was for one, was in named.items() if one.subject not in self.written
            }
            entry.standing[Input("environment")] = None
            entry.version.depend_on({NAMES: digest(*self._names)})
        states, moved = self._present.settled(entry.standing | seen.inputs)
        moved += [one for one, state in states.items() if entry.version.states.get(one, state) != state]
        imported = self._runner.at_import.inputs
        reimported = [one for one, was in worker_import.items() if imported.get(one, was) != was]
        if moved or reimported:
            entry.version.spoil()
        else:
            entry.version.depend_on(states)
        by_others = reimported if seen.used_a_process else reimported + moved  # a child may write and then read
        self._edited |= {one.subject for one in by_others if one.kind == "file"}

    @property
    def disturbed(self) -> bool:
        """Whether someone else changed a file while it was in use, so that the results may be a mixture."""
        return not self._edited <= self.written

    def inputs(self) -> list[Input]:
        return [input for entry in self.entries.values() for input in (*entry.version.states, *entry.standing)]

    def needed_elsewhere(self) -> Stamps:
        """The files of the site that a worker on another machine is sent."""
        root = self._present.files.root
        texts = {text for step in self.entries for text in self._runner.code.texts(step)}
        usual = all_under(root / "content") | all_under(root / "data") | self.named(texts, outside=False)
        inputs = [*usual, *self._runner.at_import.inputs, *self.inputs()]
        inputs += [Input("file", str(path)) for path in root.glob("[!.]*")]
        return {one: stamp(one) for one in inputs if one.kind == "file" and Path(one.subject).is_relative_to(root)}

    def named(self, texts: Iterable[str], outside: bool) -> Stamps:
        root = self._present.files.root
        paths = named_paths([*texts], str(root))
        wanted = [path for path in sorted(paths) if Path(path).is_relative_to(root) != outside]
        return {input: was for path in wanted for input, was in all_under(path).items()}

    def close(self) -> None:
        """After the sweep, accept what the steps themselves wrote."""
        names = self._present.files.names()
        if set(names) ^ set(self._names) <= self.written:
            self._names = names
        read = {one.subject for entry in self.entries.values() for one in entry.version.states if one.kind == "file"}
        for entry in self.entries.values():
            # If a file that one step writes for another is edited, the first must write it again.
            outputs = [Input("file", path) for path in entry.replaced & read]
            if outputs or entry.unseen:
                states = {one: self._present.state(one) for one in outputs}
                entry.version.overrule(states | ({NAMES: digest(*self._names)} if entry.unseen else {}))

    def states(self, *others: Seen) -> States | None:
        """Of all that the steps, the imports and these others used. None if some of it has changed since."""
        states: States = {}
        for seen in (self._runner.at_import, *others):
            stamps = seen.inputs | self._for_all | ({Input("environment"): None} if seen.unseen else {})
            settled, moved = self._present.settled(stamps)
            states |= settled | ({NAMES: digest(*self._names)} if seen.unseen else {})
            if moved:
                return None
        for version in (entry.version for entry in self.entries.values()):
            if version.spoilt or any(states.setdefault(one, state) != state for one, state in version.states.items()):
                return None
        return {one: state for one, state in states.items() if one.kind != "code"}

    def grounds(self, seen: Seen) -> States | None:
        """All that a run in this process rests on, apart from its code. None unless all of that is known."""
        states, moved = self._present.settled(self._for_all | self._at_import | seen.inputs)
        is_known = not (moved or seen.unseen or seen.written or any(one.kind == "code" for one in states))
        return states if is_known else None

    def still_holds(self, states: States) -> bool:
        return self._present.first_change(states) is None

    def folder_of(self, step: AnyStep) -> Path:
        return self.entries[step].version.folder

    def tidy(self, used: Iterable[Path], room: int) -> None:
        self._shelf.tidy(used, room)
