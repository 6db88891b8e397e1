"""Outputs from raw values."""

from typing import Any

lazy import PIL.Image

from explorable.errors import SiteError
from explorable.frames.trees import Output
lazy from explorable.outputs.documents import html_node
lazy from explorable.outputs.pixels import from_array, image_node
lazy from explorable.outputs.sound import sound_node


class Image(Output):
    """An array of grey values, or of RGB or RGBA colours, or a PIL image.

    `limits` are the values of black and white: by default 0 and 1 for floats, and 0 and 255 for integers.
    `width` is how many pixels wide it is shown.
    """

    def __init__(self, values: Any, *, limits: tuple[float, float] | None = None, width: int | None = None) -> None:
        if width is not None and not width > 0:
            raise SiteError(f"an image's width must be above 0, not {width}")
        is_ready = isinstance(values, PIL.Image.Image) and limits is None
        super().__init__([image_node(values if is_ready else from_array(values, limits), width)])


class HTML(Output):
    """Markup, with its own styles. It runs no script."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise SiteError(f"ex.HTML takes text, not {type(text).__name__}")
        super().__init__([html_node(text)])


class Audio(Output):
    """A sound: samples from −1 to 1, `rate` of them to a second. A louder one is turned down to fit."""

    def __init__(self, samples: Any, rate: float) -> None:
        super().__init__([sound_node(samples, rate)])
