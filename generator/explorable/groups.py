"""Folders of content/ that only keep files together, and are no part of a page's address or a module's name."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from explorable.errors import Mistakes, Place, SiteError, suggest


@dataclass(frozen=True)
class Groups:
    names: tuple[str, ...] = ()

    def holding(self, path: str) -> str:
        """The group that this path in content/ starts with, or nothing."""
        folder, slash, _ = path.partition("/")
        return folder if slash and folder in self.names else ""

    def without(self, path: str) -> str:
        """Where a page or module at this path in content/ would lie if there were no groups."""
        return path.partition("/")[2] if self.holding(path) else path

    def roots(self, content: Path) -> list[Path]:
        """The folders that addresses and module names are counted from."""
        return [content, *(content / name for name in self.names)]


def folders_matching(pattern: str, content: Path) -> list[str]:
    folders = sorted(path.name for path in content.iterdir() if path.is_dir() and path.name[0] not in "._")
    name = pattern.replace("\\", "/").removeprefix("content/").removesuffix("/")
    if "/" in name:
        raise SiteError(f"'{pattern}' cannot be a group", "A group is a folder that lies directly in content/.")
    matching = [folder for folder in folders if folder == name or fnmatchcase(folder, name)]
    if not matching:
        raise SiteError(f"content/ has no folder '{pattern}' to make a group of", suggest(name, folders))
    return matching


def refuse_clashes(groups: Groups, content: Path, mistakes: Mistakes) -> None:
    first: dict[str, str] = {}
    for path in sorted(_pages_and_modules(content)) if groups.names else ():
        name, place = groups.without(path), Place(f"content/{path}", 1)
        if name == "__init__.py" != path:
            mistakes.add(place, "a group cannot be a package", "Remove this file, or take the folder out of `groups`.")
        elif (other := first.setdefault(name, path)) != path:
            kind = "module" if name.endswith(".py") else "page"
            hint = "A group's name does not tell two files apart. Rename one."
            mistakes.add(place, f"content/{other} is the {kind} '{name[:-3]}' already", hint)


def _pages_and_modules(content: Path) -> Iterator[str]:
    """A module whose name starts with an underscore counts too, since others may import it."""
    for folder, folders, names in os.walk(content, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "."]
        for path in (Path(folder, name).relative_to(content) for name in names if name[0] != "."):
            is_page = path.suffix.lower() == ".md" and not any(part[0] == "_" for part in path.parts)
            if is_page or path.suffix == ".py":
                yield path.as_posix()
