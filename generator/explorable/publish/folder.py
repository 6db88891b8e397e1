"""The output folder: what is in it, and which of that the generator wrote."""

import os
from pathlib import Path

import orjson

from explorable.config import Site
from explorable.errors import SiteError
from explorable.publish.outputs import LEDGER, MARK


def refuse_overlap(site: Site, out: Path) -> None:
    sources = [site.root / name for name in ("content", "data", "templates", ".explorable", *site.config.inputs)]
    for source in [source.resolve() for source in sources]:
        if out.is_relative_to(source) or source.is_relative_to(out) or site.root.is_relative_to(out):
            raise SiteError(f"the output folder {out} overlaps the site's sources", "Choose another with --out.")
    if out.exists() and not out.is_dir():
        raise SiteError(f"the output folder {out} is a file")


def list_files(folder: Path, prefix: str = "") -> set[str]:
    """Links count as files, and are never followed."""
    found = set()
    for entry in os.scandir(folder) if folder.is_dir() else ():
        if entry.is_dir(follow_symlinks=False):
            found |= list_files(Path(entry), f"{prefix}{entry.name}/")
        else:
            found.add(prefix + entry.name)
    return found


def owned_files(out: Path) -> set[str]:
    owned = set()
    for ledger in (MARK, LEDGER):
        try:
            owned |= {ledger, *orjson.loads((out / ledger).read_bytes())["files"]}
        except (OSError, orjson.JSONDecodeError, KeyError, TypeError):
            continue  # then its files are strangers, and are left alone
    return owned
