"""Gives steps and controls their ids, from the variables that hold them or from the figure that they serve."""

from collections.abc import Sequence

from explorable.errors import SiteError
from explorable.model.controls import Control
from explorable.model.steps import AnyStep


def name_steps(steps: Sequence[AnyStep], owner: str) -> None:
    for step in (step for listed in steps for step in listed.lineage):
        step.take_name(owner, step.__name__)
        for name, found in step.arguments.items():
            found.take_name(owner, name)
        name_controls(step.controls, owner)


def name_controls(controls: list[Control], owner: str) -> None:
    for control in controls:
        control.take_name(owner)
        if not control.id:
            raise SiteError("this control has no name", "Assign it to a variable.", control.place)
