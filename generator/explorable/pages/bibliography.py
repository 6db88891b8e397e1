"""The BibTeX files that a page cites from."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from explorable.config import Site
from explorable.errors import SiteError, did_you_mean, read_text, shown_path
from explorable.public import refuse_private
lazy from explorable.pages.bibtex import BibFile, Work, read_bib_file


def bib_path(written: str, folder: Path, site: Site) -> Path:
    """Counted from the folder or, failing that, from the site's own."""
    paths = [Path(os.path.normpath(start / written)) for start in (folder, site.root)]
    path = next((path for path in paths if os.path.isfile(path)), paths[0])
    refuse_private(site.content, path, written)
    if not os.path.isfile(path):
        hint = did_you_mean(path.name, sorted(other.name for other in path.parent.glob("*.bib")))
        raise SiteError(f"there is no bibliography '{written}'", hint)
    return path


class Bibliography:
    """The files are read only if the page cites."""

    def __init__(self, paths: list[Path], root: Path, note_reading: Callable[[Path], object]) -> None:
        self.paths, self._root, self._note_reading = paths, root, note_reading
        self.letters: dict[str, str] = {}  # by key, for works that authors and year do not tell apart

    @cached_property
    def _files(self) -> list[BibFile]:
        return [read_bib_file(read_text(path, self._root), shown_path(path, self._root)) for path in self.paths]

    def _read(self) -> list[BibFile]:
        for path in self.paths:
            self._note_reading(path)
        return self._files

    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for file in self._read() for key in file.keys))

    def find(self, key: str) -> Work | None:
        return next((file.work(key) for file in self._read() if key in file), None)
