"""Puts a build in place in one step, without touching a file that the generator did not write."""

import ctypes
import errno
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from explorable.cache.store import read_file
from explorable.digests import short_digest
from explorable.errors import SiteError, abridge
from explorable.publish.folder import list_files, owned_files, remember_written, replaceable_files
from explorable.publish.outputs import LEDGER, MARK, Outputs, content_of, readable

STAGING = ".explorable-staging"


def publish(outputs: Outputs, out: Path, cache: Path) -> int:
    """Returns how many files changed."""
    with FileLock(Path(tempfile.gettempdir(), f"explorable-{short_digest(str(out))}.lock"), mode=0o666):
        out.mkdir(parents=True, exist_ok=True)
        staging = _staging_folder(out, cache)
        shutil.rmtree(staging, ignore_errors=True)
        present = list_files(out)
        owned = owned_files(out, present, cache)
        owned |= replaceable_files(out, (present - owned) & outputs.keys())
        changed = [
            path for path in outputs if path not in present or not _holds(f"{out}/{path}", content_of(outputs[path]))
        ]
        leftover = owned - outputs.keys()
        _refuse_collisions(out, changed, present - owned)
        if not changed and not leftover:
            return 0
        try:
            for folder in {os.path.dirname(path) for path in changed} | {""}:
                (staging / folder).mkdir(parents=True, exist_ok=True)
            for path in changed:
                (staging / path).write_bytes(content_of(outputs[path]))
            staged = {path: f"{staging}/{path}" for path in changed}
            remember_written(out, {path: f"{out}/{path}" for path in outputs} | staged, cache)
            if not _swap(staging, out, {*changed, *leftover}, owned):
                _move_in(staging, out, changed, leftover, owned)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        return len(changed) + len(leftover)


def _holds(path: str, data: bytes) -> bool:
    with suppress(OSError):
        return read_file(path) == data
    return False


def _staging_folder(out: Path, cache: Path) -> Path:
    """Renaming only works within a file system."""
    for folder in (cache, out.parent):
        if folder.stat().st_dev == out.stat().st_dev and os.access(folder, os.W_OK):
            return folder / (STAGING if folder == cache else f"{STAGING}-{out.name}")
    return out / STAGING


def _refuse_collisions(out: Path, changed: list[str], strangers: set[str]) -> None:
    folders = {parent.as_posix() for path in changed for parent in Path(path).parents} if strangers else set()
    blocked = strangers & {*changed, *folders} | {path for path in changed if (out / path).is_dir()}
    if blocked:
        cause = f"the build would overwrite files in {out} that it did not write: {abridge(sorted(blocked))}"
        raise SiteError(cause, "Move them away, or choose another folder with --out.")


def _swap(staging: Path, out: Path, replaced: set[str], owned: set[str]) -> bool:
    """Complete the staged tree with links to all that stays, then exchange the two. False where that cannot be done."""
    if sys.platform not in ("linux", "darwin") or staging.parent == out or Path.cwd().is_relative_to(out):
        return False
    try:
        _link_tree(str(out), str(staging), "", replaced)
        _exchange(staging, out)
    except (OSError, AttributeError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        return False
    for path in list_files(staging) - owned:  # written by someone else in the last instant
        if not os.path.lexists(out / path) or not os.path.samestat(os.lstat(out / path), os.lstat(staging / path)):
            os.renames(staging / path, out / path)
    return True


def _link_tree(source: str, target: str, prefix: str, replaced: set[str]) -> None:
    entries = list(os.scandir(source))
    os.makedirs(target, exist_ok=True)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            _link_tree(entry.path, f"{target}/{entry.name}", f"{prefix}{entry.name}/", replaced)
        elif prefix + entry.name not in replaced:
            os.link(entry.path, f"{target}/{entry.name}", follow_symlinks=False)
    shutil.copymode(source, target)
    if entries and prefix:
        with suppress(OSError):
            os.rmdir(target)  # only if all that it held was left over


def _exchange(first: Path, second: Path) -> None:
    library = ctypes.CDLL(None, use_errno=True)
    working_directory, exchange = -100, 2
    if sys.platform == "darwin":
        failed = library.renamex_np(bytes(first), bytes(second), exchange)
    else:
        failed = library.renameat2(working_directory, bytes(first), working_directory, bytes(second), exchange)
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _move_in(staging: Path, out: Path, changed: list[str], leftover: set[str], owned: set[str]) -> None:
    """File by file, in an order that keeps every page working: pages come after the hashed files that they load."""
    (staging / "claimed").write_bytes(readable({"files": sorted({*owned, *changed})}))
    (staging / LEDGER).parent.mkdir(exist_ok=True)
    if LEDGER not in changed:
        (staging / "ledger").write_bytes((out / LEDGER).read_bytes())
    (out / LEDGER).parent.mkdir(exist_ok=True)
    os.replace(staging / "claimed", out / LEDGER)  # so that a build killed now still owns what it moved
    for path in sorted(
        set(changed) - {LEDGER}, key=lambda path: (path == MARK, path.endswith((".html", "/figure.json")))
    ):
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        os.replace(staging / path, out / path)
    for path in leftover:
        (out / path).unlink()
        with suppress(OSError):
            os.removedirs((out / path).parent)
    os.replace(staging / (LEDGER if LEDGER in changed else "ledger"), out / LEDGER)
