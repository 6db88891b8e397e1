"""The old and the new version of an output that has changed, as files to look at."""

import io
import re
import shutil
from pathlib import Path

from explorable.cache.store import make_cache
from explorable.check.report import Finding
from explorable.errors import shown_path
from explorable.frames.trees import Node, markup, svg_file
lazy from explorable.outputs.pixels import opened


def write_evidence(findings: list[Finding], cache: Path) -> None:
    folder = cache / "check"
    shutil.rmtree(folder, ignore_errors=True)
    for finding in (finding for finding in findings if finding.parts):
        make_cache(cache)
        folder.mkdir(exist_ok=True)
        stem = re.sub(r"[^\w.-]+", "_", f"{finding.where}-{finding.field.partition(': ')[0]}")
        for age, (node, sounds) in zip(("old", "new"), finding.parts, strict=True):
            suffix, data = _as_file(node or ["div", {}], sounds)
            path = folder / f"{stem}-{age}{suffix}"
            path.write_bytes(data)
            finding.pictures.append(shown_path(path))


def _as_file(node: Node, sounds: Path) -> tuple[str, bytes]:
    if node[0] == "svg":
        return ".svg", svg_file(node).encode()
    if node[0] == "img":
        opened(node[1]["src"]).save(file := io.BytesIO(), "png")
        return ".png", file.getvalue()
    if node[0] == "audio":
        return Path(node[1]["src"]).suffix, (sounds / node[1]["src"]).read_bytes()
    return ".html", f'<!doctype html><meta charset="utf-8">{markup(node)}'.encode()
