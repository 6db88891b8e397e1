"""A notebook's file, as far as a build needs it. The outputs that it was saved with are not read."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorable.digests import digest
from explorable.errors import Place, SiteError, read_text, suggest

SUFFIX = ".ipynb"
_OF_A_RUN = {"skip-execution", "raises-exception", "remove-cell", "remove-output"}
MAX_SECONDS = 30  # for one setting other than the default


@dataclass
class Cell:
    kind: str  # code or markdown
    name: str  # such as "content/lesson.ipynb, code cell 3"
    source: str
    tags: set[str]
    max_frames: int
    max_seconds: int
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    def is_removed(self, part: str) -> bool:
        return not self.tags.isdisjoint({"remove-cell", f"remove-{part}"})

    def is_folded(self, part: str) -> bool:
        return not self.tags.isdisjoint({"hide-cell", f"hide-{part}"})


@dataclass
class Notebook:
    path: Path
    file: str  # as messages name it
    page: str  # its path in dist/, without .html
    cells: list[Cell]
    title: str

    @property
    def module(self) -> str:
        """What the ids of its figures start with."""
        return ".".join(re.sub(r"\W+", "_", part) for part in self.page.split("/"))

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def code_digest(self) -> str:
        """Of all that bears on a run."""
        cells = self.code_cells
        return digest(
            *(repr((one.source, one.max_frames, one.max_seconds, sorted(one.tags & _OF_A_RUN))) for one in cells)
        )


def read_notebook(path: Path, file: str, page: str, max_frames: int) -> Notebook:
    try:
        stored = json.loads(read_text(path, path.parent))
        return _notebook(stored, path, file, page, max_frames)
    except json.JSONDecodeError as error:
        hint = "It holds a merge conflict." if "\n<<<<<<< " in error.doc else ""
        raise SiteError(f"this is not a notebook: {error.msg}", hint, Place(file, error.lineno)) from None
    except KeyError, TypeError, AttributeError:
        hint = "Open it in Jupyter and save it again."
        raise SiteError("this is not a notebook of format 4", hint, Place(file, 1)) from None


def _notebook(stored: Any, path: Path, file: str, page: str, max_frames: int) -> Notebook:
    metadata = stored.get("metadata", {})
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name", "python")
    if not language.lower().startswith("python"):
        raise SiteError(f"this notebook is in {language}, and only Python is run", place=Place(file))
    limits = _limits({"max_frames": max_frames, "max_seconds": MAX_SECONDS}, metadata, file)
    cells: list[Cell] = []
    for one in (one for one in stored["cells"] if one["cell_type"] in ("code", "markdown")):
        number = 1 + sum(cell.kind == one["cell_type"] for cell in cells)
        name = f"{file}, {'code' if one['cell_type'] == 'code' else 'Markdown'} cell {number}"
        cells.append(_cell(one, name, limits))
    return Notebook(path, file, page, cells, str(metadata.get("title", "")))


def _cell(stored: Any, name: str, limits: dict[str, int]) -> Cell:
    metadata = stored.get("metadata", {})
    tags = {re.sub(r"^(hide|remove)-?(input|output|cell)", r"\1-\2", _tag(tag)) for tag in metadata.get("tags", ())}
    folded = metadata.get("jupyter", {})
    tags |= {"hide-input"} if folded.get("source_hidden") or metadata.get("hide_input") else set()
    tags |= {"hide-output"} if folded.get("outputs_hidden") else set()
    limits = _limits(limits, metadata, name)
    source = "".join(stored["source"]).replace("\r\n", "\n")
    return Cell(stored["cell_type"], name, source, tags, **limits, attachments=stored.get("attachments") or {})


def _tag(written: str) -> str:
    return written.strip().lower().replace("_", "-")


def _limits(inherited: dict[str, int], metadata: Any, file: str) -> dict[str, int]:
    """As the metadata changes them, by a tag such as max_frames=900 or under the key "explorable"."""
    tagged = (re.fullmatch(r"(max-(?:frames|seconds))\s*[=:]\s*(.*)", _tag(tag)) for tag in metadata.get("tags", ()))
    written = metadata.get("explorable", {}) | {found[1].replace("-", "_"): found[2] for found in tagged if found}
    for name, value in written.items():
        if name not in inherited:
            raise SiteError(f"there is no option '{name}'", suggest(name, inherited), Place(file))
        if not re.fullmatch(r"[1-9]\d*", str(value)):
            raise SiteError(f"{name} must be a whole number above 0, not {value!r}", place=Place(file))
    return inherited | {name: int(value) for name, value in written.items()}
