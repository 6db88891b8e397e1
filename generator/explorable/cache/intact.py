"""Whether the last computation still stands. Asking imports none of the author's modules."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from explorable.cache import store
from explorable.cache.inputs import Inputs
from explorable.catalog import Catalog, Packed
from explorable.config import Site
from explorable.digests import digest
from explorable.load.libraries import generator_digest
from explorable.sweep.processes import environment


@dataclass
class Computed:
    catalog: Catalog
    inputs: Inputs
    circumstances: str


def circumstances(site: Site) -> str:
    """A new module can change what an import finds, so even those that are not imported count by name."""
    modules = sorted(map(str, site.content.rglob("*.py")))
    limit, path = str(site.config.max_settings), environment().get("PYTHONPATH", "")
    return digest(generator_digest(), limit, path, *modules, *map(str, site.sources(".py")))


def last_catalog(site: Site, cache: Path) -> Catalog | None:
    last: Computed | None = store.load(cache / "computed")
    if last is None or last.circumstances != circumstances(site):
        return None
    catalog = last.catalog
    try:
        if any(digest(Path(path).read_bytes()) != known for path, known in catalog.sources.items()):
            return None
    except OSError:
        return None
    steps = {step.folder: step for figure in catalog.figures.values() for step in figure.steps}
    if last.inputs.first_change(site) or not all(map(chunks_intact, steps.values())):
        return None
    catalog.runs = 0
    for figure in catalog.figures.values():
        figure.seconds = 0
    return catalog


def chunks_intact(packed: Packed) -> bool:
    try:
        chunks = (f"{packed.folder}/{number}.json" for number in range(len(packed.checksums)))
        return [zlib.crc32(store.read_file(chunk)) for chunk in chunks] == packed.checksums
    except OSError:
        return False
