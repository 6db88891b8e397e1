"""Keeps compiled templates in the cache: compiling them would take a third of a small rebuild."""

from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from explorable.cache import store


class CompiledTemplates(BytecodeCache):
    """Jinja discards an entry whose source or Python has changed; `store` discards one that is damaged."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(store.load(self._folder / bucket.key) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        store.save(self._folder / bucket.key, bucket.bytecode_to_string())
        store.prune(self._folder, set(), spare_bytes=2**24, spare_files=100)
