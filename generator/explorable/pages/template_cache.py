"""Keeps compiled templates: compiling them would take a third of a small build."""

from contextlib import suppress
from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from explorable.cache import store
from explorable.config import THEME


class TemplateCache(BytecodeCache):
    """Jinja discards an entry whose source or Python has changed; `store` discards one that is damaged."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        """The path of the entry. The theme's templates serve every site."""
        of_the_theme = filename is not None and Path(filename).is_relative_to(THEME)
        folder = store.shared_folder() / "templates" if of_the_theme else self._folder
        return str(folder / super().get_cache_key(name, filename))

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(store.load(Path(bucket.key)) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # the home folder may be read-only
            store.save(Path(bucket.key), bucket.bytecode_to_string())
            store.prune(Path(bucket.key).parent, set(), spare_bytes=2**23, spare_files=100)
