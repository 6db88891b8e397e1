"""Which of an author's files may reach readers: as a page, a link, a picture or an included text."""

import os
from pathlib import Path

from explorable.errors import SiteError, shown_path, suggest

SOURCE_SUFFIXES = (".py", ".pyc", ".md")


def refuse_private(content: Path, file: Path, written: str) -> None:
    """The one rule, for a path as it stands and as its symbolic links lead. `written` is how the author named it."""
    as_written, real, root = Path(os.path.normpath(file)), file.resolve(), content.parent
    for path, site, home in ((as_written, root, content), (real, root.resolve(), content.resolve())):
        inside = home if path.is_relative_to(home) else site
        if not path.is_relative_to(inside):
            where = "outside the site"
        elif any(part.startswith(".") for part in path.relative_to(inside).parts):
            where = "hidden"
        elif inside is site and any(path.is_relative_to(data) for data in (site / "data", (site / "data").resolve())):
            where = "in data/"
        else:
            continue
        cause = (
            f"'{written}' is {where}"
            if path is as_written
            else f"'{written}' leads to {shown_path(real, root)}, {where}"
        )
        raise SiteError(f"{cause}, and such files are never published", "To publish it, put a copy in content/.")


def public_file(content: Path, path: str, written: str) -> Path:
    """The file at this path in content/, to be copied as it is."""
    if path.startswith("../") or os.path.isabs(path):
        raise SiteError(f"'{written}' is outside content/, and only files in there are published")
    file = content / path
    neighbours = os.listdir(file.parent) if os.path.isdir(file.parent) else []
    if file.name not in neighbours or not file.is_file():  # by listing, since a host may mind letter case
        raise SiteError(f"there is no file '{written}'", suggest(file.name, sorted(neighbours)))
    refuse_private(content, file, written)
    if {file.suffix.lower(), file.resolve().suffix.lower()} & {*SOURCE_SUFFIXES}:
        raise SiteError(f"'{written}' is a source, and those are never published", "Show code with {literalinclude}.")
    return file
