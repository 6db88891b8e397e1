"""`explorable show`."""

import json
from pathlib import Path

from explorable.errors import SiteError, suggest
from explorable.frames.decode import to_strict_json
from explorable.frames.reader import Frames
from explorable.frames.settings import resolve


def show(out: Path, figure: str, spellings: dict[str, str]) -> str:
    known = sorted(path.parent.name for path in out.glob("figures/*/figure.json"))
    if figure not in known:
        raise SiteError(
            f"there is no figure '{figure}' in {out}", suggest(figure, known) or "Run `explorable build` first."
        )
    frames = Frames.published(out / "figures" / figure)
    names = {control.id: control.name for control in frames.controls}  # so that a URL's module.control works too
    setting = resolve(frames.controls, {names.get(name, name): spelling for name, spelling in spellings.items()})
    return json.dumps(to_strict_json(frames.at(setting)), ensure_ascii=False, allow_nan=False)
