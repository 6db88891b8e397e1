"""Keeps a process standing by with the libraries that the site imports now."""

import threading
from collections.abc import Callable

from explorable.cache.inputs import Input, stamp
from explorable.config import Site
from explorable.load.libraries import installed_digest
from explorable.load.module_names import Import
from explorable.sweep.questions import Unavailable
from explorable.sweep.standby import Line, Standby


class Libraries:
    def __init__(self, site: Site, imports: Callable[[Site], list[Import]]) -> None:
        self._imports = imports
        self._lock = threading.Lock()
        self._installed = _set_up(site)
        self._standby = Standby(str(site.root), self._imports(site))

    def keep_current(self, site: Site) -> None:
        imports, installed, old = self._imports(site), _set_up(site), self._standby
        packages = {name for name, _ in imports} - {name for name, _ in old.imports}
        if (packages or installed != self._installed or not old.is_alive) and self._lock.acquire(blocking=False):
            try:
                self._installed, self._standby = installed, Standby(str(site.root), imports)
                old.close()
            finally:
                self._lock.release()

    def take(self, is_wanted: Callable[[], bool]) -> Line:
        """Waits for the libraries. A save in the meantime must not use the process up."""
        with self._lock:
            self._standby.wait()
            if not is_wanted():
                raise Unavailable
            return self._standby.take()

    def close(self) -> None:
        self._standby.close()


def _set_up(site: Site) -> object:
    """What libraries read once, as they are imported."""
    return installed_digest(), stamp(Input("file", str(site.root / "matplotlibrc")))
