"""What a figure shows besides charts."""

from collections.abc import Mapping
from typing import Any, NewType

from explorable.model.scope import require_text

Readout = NewType("Readout", dict[str, Any])


def stat(label: str, template: str, *, color: str | None = None) -> Readout:
    """A tile with a label and a live text such as `"{accuracy:.1%}"`. `color` names one of `ex.colors`."""
    require_text("ex.stat", label=label, template=template, color=color or "")
    return Readout({"kind": "stat", "label": label, "template": template, "color": color})


def tabulate(table: str, *, label: str = "", formats: Mapping[str, str] | None = None) -> Readout:
    """A table of the frame. Its first column heads the rows; `formats` gives other columns a format spec."""
    require_text("ex.tabulate", table=table, label=label)
    for spec in (formats or {}).values():
        require_text("ex.tabulate", formats=spec)
    return Readout({"kind": "table", "name": table, "label": label, "formats": dict(formats or {})})


def text(scalar: str, *, label: str = "", lines: int = 8) -> Readout:
    """Preformatted text, in a box that is `lines` high and scrolls."""
    require_text("ex.text", scalar=scalar, label=label)
    return Readout({"kind": "text", "name": scalar, "label": label, "lines": lines})


def equation(tex: str) -> Readout:
    r"""TeX in which `\value{name:spec}` is a live number."""
    require_text("ex.equation", tex=tex)
    return Readout({"kind": "equation", "tex": tex})
