"""The files in a site's folder that its code could read."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

TOOLS_FOLDERS = {".git", ".hg", "__pycache__", "node_modules", ".ipynb_checkpoints"}
TOOLS_FOLDERS |= {".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis", ".explorable"}
PAGES = (".md", ".html", ".css")
DOCUMENTS = (*PAGES, ".ipynb", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
LITTER_STARTS = (".ds_store", "._", "thumbs.db", "desktop.ini", "~$", ".~lock.", ".#", "#")
LITTER_ENDS = ("~", ".swp", ".swx", "-shm", "-wal", "-journal")


def is_litter(path: str) -> bool:
    """What editors, file managers and SQLite leave behind. The observer sees to a database's journal."""
    name = os.path.basename(path).lower()
    return name.startswith(LITTER_STARTS) or name.endswith(LITTER_ENDS)


@dataclass(frozen=True)
class SiteFiles:
    root: Path
    outputs: Collection[str]  # folders that the build itself writes

    def walk(self) -> Iterator[tuple[str, list[str]]]:
        """Each folder with its files. Links are followed; Python environments and tools' folders are not."""
        visited = set()
        for folder, folders, names in os.walk(self.root, followlinks=True):
            visited.add(os.path.realpath(folder))
            inside = [os.path.join(folder, name) for name in sorted(set(folders) - TOOLS_FOLDERS)]
            inside = [path for path in inside if not self._passed_over(path) and os.path.realpath(path) not in visited]
            folders[:] = map(os.path.basename, inside)
            yield folder, [os.path.join(folder, name) for name in sorted(names)]

    def _passed_over(self, folder: str) -> bool:
        marks = ("pyvenv.cfg", "conda-meta")
        return folder in self.outputs or any(os.path.exists(os.path.join(folder, mark)) for mark in marks)

    def names(self) -> list[str]:
        """Native code can ask for a file that is not there yet, and nothing reports that."""
        paths = [path for _, files in self.walk() for path in files]
        return [path for path in paths if not is_litter(path) and not path.lower().endswith(DOCUMENTS)]
