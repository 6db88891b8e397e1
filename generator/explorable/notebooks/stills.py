"""The outputs that no control changes. They are stored as one figure, so that `check` sees them too."""

from pathlib import Path

from explorable.digests import digest
from explorable.errors import Place
from explorable.frames.catalog import DEFAULT_TOLERANCE, FigureSpec, OutputSpec, PanelSpec
from explorable.frames.encode import encode_record
from explorable.frames.pack import pack
from explorable.frames.settings import Grid
from explorable.frames.trees import Output


def stills_figure(id: str, stills: dict[str, Output], folder: Path) -> FigureSpec:
    record = encode_record(stills)
    packed = pack("cells", Grid([]), [record], folder / digest(record))
    panels: list[PanelSpec] = [OutputSpec(1, None, {}, [name]) for name in stills]
    return FigureSpec(id, Place(), [], panels, [], "", {}, DEFAULT_TOLERANCE, [packed], is_still=True)
