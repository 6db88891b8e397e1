"""Which of an author's files may be published."""

import os
from pathlib import Path

from explorable.errors import SiteError, suggest

SOURCE_SUFFIXES = (".py", ".pyc", ".md")


def public_file(content: Path, path: str, written: str) -> Path:
    """The file at this path in content/. `written` is how the author named it."""
    if path.startswith("../"):
        raise SiteError(f"'{written}' is outside content/, and only files in there are published")
    file = content / path
    neighbours = os.listdir(file.parent) if os.path.isdir(file.parent) else []
    if file.name not in neighbours or not file.is_file():  # by listing, since a host may mind letter case
        raise SiteError(f"there is no file '{written}'", suggest(file.name, sorted(neighbours)))
    if path.lower().endswith(SOURCE_SUFFIXES) or "/." in f"/{path}":
        hint = "Show code with {literalinclude}."
        raise SiteError(f"'{written}' is a source or a dotfile, and those are never published", hint)
    return file
