"""Outputs as a kind of panel. The steps have drawn them, so all that is left is to give them room and a poster."""

from urllib.parse import quote

from explorable.digests import short_digest
from explorable.errors import SiteError, suggest
from explorable.frames.catalog import OutputSpec
from explorable.frames.stages import keyed
from explorable.frames.trees import Attributes, Node, Output, markup, svg_file, with_prefix
from explorable.frames.values import Values, format_value
from explorable.panels import SITE_ROOT, Panel, Picture, legal_in_xml
lazy from explorable.outputs.sheets import one_sheet

PICTURES = ("svg", "img")


class OutputMaker:
    def make(self, specs: list[OutputSpec], values: Values, share: float) -> list[Panel]:
        return [self._make(spec, values, share) for spec in specs]

    def _make(self, spec: OutputSpec, values: Values, share: float) -> Panel:
        figure = values.figure
        for name in spec.names:
            if name not in figure.outputs:
                found = values.fields.get(name)
                cause = f"'{name}' is a {found.kind}, not an output" if found else f"the figure has no output '{name}'"
                raise SiteError(cause, suggest(name, figure.outputs))
        stages = {name: values.fields[name].stages.attributes for name in spec.names}
        is_picture = all(key.startswith(PICTURES) for held in stages.values() for key in held)
        is_picture &= not any(values.fields[name].samples for name in spec.names)
        poster = _Poster(figure.id, spec.names)
        # A page's maths font is cut down to what its HTML holds, and so must be told of the other frames.
        glyphs = "".join(sorted(set().union(*(values.fields[name].stages.maths for name in spec.names))))
        for_the_font = f'<span hidden data-maths=""><math>{glyphs}</math></span>' * bool(glyphs and figure.controls)
        return Panel(
            kind="output",
            runtime={"sources": {}, "stages": list(stages.items()), "isPicture": is_picture},
            posters=["".join(map(poster.markup, staged_parts(spec.names, values, values.frame))) + for_the_font],
            share=round(100 * share),
            heights=None,
            least_width=0,
            own_colours=True,
            sources={},
            valued_controls=set(),
            tables=set(),
            files={},
            committed={},
            styles=sorted(poster.styles),
        )

    def key(self, spec: OutputSpec) -> str:
        return ""

    def still_valid(self, panel: Panel) -> bool:
        return True

    def thumbnail(self, panel: Panel, values: Values) -> str:
        names = [name for name, _ in panel.runtime["stages"]]
        pictures = [part for part in staged_parts(names, values, values.frame) if part[0] in PICTURES]
        return f'<div class="output">{_Poster(values.figure.id, names).markup(pictures[0])}</div>' if pictures else ""

    def picture(self, panel: Panel, values: Values, width: int, height: int | None) -> Picture:
        names = [name for name, _ in panel.runtime["stages"]]
        sheet = one_sheet(staged_parts(names, values, values.frame), width)
        return Picture(legal_in_xml(svg_file(sheet)), sheet[1]["width"], sheet[1]["height"])

    def licences(self) -> str:
        return ""

    def script(self, panels: list[Panel]) -> bytes:
        return b""


def staged_parts(names: list[str], values: Values, frame: dict[str, object]) -> list[Node]:
    """As the runtime's extras/output_panel.js lays them out."""
    parts = []
    for name in names:
        shown = frame.get(name)
        if isinstance(shown, Output):
            held = values.fields[name].stages.attributes
            parts += [[node[0], node[1] | held[key], *node[2:]] for key, node in keyed(shown.nodes)]
        elif shown is not None:
            parts.append(["pre", {}, format_value(shown, "")])
    return parts


class _Poster:
    """Markup with ids of its own, and with classes in place of the style attributes that would need 'unsafe-inline'."""

    def __init__(self, figure: str, names: list[str]) -> None:
        self._figure, self._prefix = figure, short_digest(figure, *names)[:5]
        self._count = 0
        self.styles: set[str] = set()

    def markup(self, part: Node) -> str:
        self._count += 1
        reachable = {"tabindex": "0"} if part[0] in ("pre", "div") else {}  # it may scroll
        return markup([part[0], part[1] | reachable, *part[2:]], self._rewritten)

    def _rewritten(self, tag: str, attributes: Attributes) -> Attributes:
        prefix = f"o{self._prefix}{self._count}"
        written = {name: with_prefix(name, str(value), prefix) for name, value in attributes.items()}
        if style := written.pop("style", None):
            name = f"s{short_digest(style)[:8]}"
            written["class"] = f"{written.get('class', '')} {name}".strip()
            self.styles.add(f".output .{name}.{name}{{{style}}}")
        if tag == "audio":
            address = SITE_ROOT + quote(f"figures/{self._figure}/{attributes['src']}")
            return {"controls": "", "preload": "metadata", "src": address}
        return written
