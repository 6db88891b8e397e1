"""The output folder: what is in it, and which of that the generator wrote."""

import os
import re
from contextlib import suppress
from pathlib import Path

import orjson

from explorable.cache import store
from explorable.config import Site
from explorable.digests import short_digest
from explorable.errors import SiteError
from explorable.publish.outputs import FACTS, LEDGER, MARK

PAGE_MARK = b'id="explorable-page">{"'
# Names that nobody else would choose. Git leaves such files behind when it restores or merges the lists.
_GENERATED = re.compile(
    r"(offline/)?("
    r"figures/[^/]+\.[^/]+/(figure\.json|chart(-\d+)?\.vl\.json|[^/]+-[0-9a-f]{12}(-\d+\.json|\.\w{3,4}))"
    r"|assets/[^/]+-[0-9a-f]{12}\.(json|js|css)"
    r")(?(1)\.js)"
)


def source_folders(site: Site) -> list[Path]:
    names = ("content", "data", "templates", ".explorable", *site.config.inputs)
    return [(site.root / name).resolve() for name in names]


def refuse_overlap(site: Site, out: Path) -> None:
    for source in source_folders(site):
        if out.is_relative_to(source) or source.is_relative_to(out) or site.root.is_relative_to(out):
            raise SiteError(f"the output folder {out} overlaps the site's sources", "Choose another with --out.")
    if out.exists() and not out.is_dir():
        raise SiteError(f"the output folder {out} is a file")


def refuse_overwriting(site: Site, file: Path, mark: bytes, what: str) -> None:
    """A file that is there already is replaced only if it has the mark of an earlier one of its kind."""
    if not file.is_file():
        return
    real, content = file.resolve(), file.read_bytes()
    is_source = real.is_relative_to((site.root / "templates").resolve()) or real.suffix.lower() in (
        ".md",
        ".py",
        ".toml",
    )
    if is_source or (content and mark not in content):  # an empty one is what mktemp makes
        raise SiteError(f"{file} exists and is not an earlier {what}", "Choose another name, or delete it.")


def list_files(folder: Path, prefix: str = "") -> set[str]:
    """Links count as files, and are never followed."""
    found = set()
    for entry in os.scandir(folder) if folder.is_dir() else ():
        if entry.is_dir(follow_symlinks=False):
            found |= list_files(Path(entry), f"{prefix}{entry.name}/")
        else:
            found.add(prefix + entry.name)
    return found


def owned_files(out: Path, present: set[str], cache: Path) -> set[str]:
    """Those that the build may replace or remove."""
    owned = _listed(out, MARK) | _listed(out, LEDGER)
    unlisted = present - owned
    if generated := set(filter(_GENERATED.fullmatch, unlisted)):
        owned |= generated | ({MARK, FACTS} if any(path.startswith("figures/") for path in generated) else set())
    written: dict[str, object] = (store.load(_record(out, cache)) or {}) if unlisted else {}
    owned |= {path for path in unlisted & written.keys() if _stamp(out / path) == written[path]}
    return owned & present


def replaceable_files(out: Path, unowned: set[str]) -> set[str]:
    """Of those that the build is about to write: what an earlier one evidently wrote, although no list says so."""
    pages = {path for path in unowned if path.endswith(".html") and _has_mark(out / path)}
    built_here = bool(pages) or _has_mark(out / "index.html")
    fixed = {path for path in unowned if path == "404.html" or path.startswith(("assets/", "embed/", "offline/"))}
    return pages | (
        {path for path in fixed if path.endswith((".html", ".json", ".js", ".txt"))} if built_here else set()
    )


def remember_written(out: Path, files: dict[str, str], cache: Path) -> None:
    """For when the lists are deleted. `files` says where each path is now. One counts only while it is untouched."""
    stamps = {path: _stamp(file) for path, file in files.items() if not _GENERATED.fullmatch(path)}
    store.save(_record(out, cache), stamps)


def _record(out: Path, cache: Path) -> Path:
    return cache / f"published-{short_digest(str(out))}"


def _stamp(file: Path | str) -> object:
    found = os.lstat(file)
    return found.st_ino, found.st_size, found.st_mtime_ns


def _has_mark(page: Path) -> bool:
    with suppress(OSError):
        return not page.is_symlink() and PAGE_MARK in page.read_bytes()
    return False


def _listed(out: Path, ledger: str) -> set[str]:
    try:
        data = (out / ledger).read_bytes()
        if b"\n<<<<<<< " in data or data.startswith(b"<<<<<<< "):  # a merge conflict: the files of both sides
            return {ledger, *map(orjson.loads, re.findall(rb'^ {4}(".*"),?\r?$', data.partition(b'"files"')[2], re.M))}
        return {ledger, *orjson.loads(data)["files"]}
    except OSError, orjson.JSONDecodeError, KeyError, TypeError:
        return set()
