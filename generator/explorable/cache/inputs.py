"""What steps can depend on besides code: files, folder listings, environment variables and libraries.

One list serves the whole site, and any change to it discards every result. A file that one step read through a
memoised loader may have served another, so a list for each step would not be safe.
"""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from explorable.config import Site
from explorable.digests import digest
from explorable.load.libraries import installed_digest
from explorable.sweep.processes import environment

# kind and subject. The kinds: data (all of a tree), named (a tree without sources), top, file, listing, env, libraries
Input = tuple[str, str]
ABSENT = "absent"
SOURCE_SUFFIXES = (".md", ".py", ".pyc", ".css", ".html", "~", ".swp")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
DATA_SUFFIXES = (
    *(".csv", ".tsv", ".gz", ".ndjson", ".parquet", ".feather", ".arrow", ".xlsx"),
    *(".sqlite", ".sqlite3", ".db", ".duckdb", ".h5", ".nc"),
)


@dataclass
class Inputs:
    states: dict[Input, str] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)  # by the author's code: logs and the like are not inputs

    def add_standing(self, site: Site) -> None:
        """Those that count whether or not a step is seen to use them."""
        standing = [("libraries", ""), ("data", "data"), ("named", "content"), ("top", ".")]
        for entry in [*standing, *(("data", path) for path in site.config.inputs)]:
            if entry not in self.states:
                self.states[entry] = self.state(entry, str(site.root))

    def first_change(self, site: Site) -> str | None:
        for (kind, subject), state in self.states.items():
            if self.state((kind, subject), str(site.root)) != state:
                names = {"libraries": "an installed library", "env": f"${subject}", "top": "a data file in the site"}
                return f"{names.get(kind, subject)} changed"
        if any(("data", path) not in self.states for path in site.config.inputs):
            return "the inputs in explorable.toml changed"
        return None

    def merge(self, seen: "Inputs") -> bool:
        """Take in what a process has seen. The earliest state stands. True if anything is new."""
        fresh = seen.states.keys() - self.states.keys()
        # A data file that one step wrote may be read by another, and edited by hand later.
        written = {path for path in seen.written - self.written if not path.lower().endswith(DATA_SUFFIXES)}
        self.states |= {entry: seen.states[entry] for entry in fresh}
        self.written |= written
        for kind, subject in self.states if written else ():
            inside = os.path.join(os.path.abspath(subject), "")
            if kind in ("named", "top") and any(os.path.join(path, "").startswith(inside) for path in written):
                self.states[kind, subject] = self.state((kind, subject), os.getcwd())
        return bool(fresh or written)

    def state(self, entry: Input, root: str) -> str:
        kind, subject = entry
        if kind == "libraries":
            return installed_digest()
        if kind == "env":
            return ABSENT if (value := environment().get(subject)) is None else digest(value)
        path = os.path.normpath(os.path.join(root, subject))
        if not os.path.exists(path):
            return ABSENT
        if kind == "listing":
            return digest(*sorted(set(os.listdir(path)) - {".explorable"})) if os.path.isdir(path) else ABSENT
        parts = [f"{os.path.relpath(file, path)} {_file_state(file)}" for file in self.files(entry, root)]
        return digest(*parts) if parts else ABSENT

    def files(self, entry: Input, root: str) -> Iterator[str]:
        kind, subject = entry
        path = os.path.normpath(os.path.join(root, subject))
        if kind in ("file", "data", "named") and os.path.isfile(path):
            if kind != "named" or not (path in self.written or path.endswith(SOURCE_SUFFIXES)):
                yield path
        elif kind in ("data", "named", "top"):
            visited = set()
            for folder, folders, names in os.walk(path, followlinks=True):
                visited.add(os.path.realpath(folder))
                folders[:] = sorted(
                    name
                    for name in folders
                    if kind != "top" and name != "__pycache__" and (kind == "data" or name[0] != ".")
                    if os.path.realpath(os.path.join(folder, name)) not in visited
                )
                if kind == "data":
                    yield folder
                files = (os.path.join(folder, name) for name in sorted(names))
                yield from (file for file in files if kind == "data" or self._counts(kind, subject, file))

    def _counts(self, kind: str, subject: str, file: str) -> bool:
        name = os.path.basename(file).lower()
        if file in self.written or name[0] in ".#":
            return False
        if kind == "top":
            return name.endswith(DATA_SUFFIXES)
        return not name.endswith(SOURCE_SUFFIXES + (PICTURE_SUFFIXES if subject == "content" else ()))


def _file_state(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
