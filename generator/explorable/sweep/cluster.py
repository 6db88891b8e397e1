"""An executor on a Dask cluster. Each Dask worker unpacks the site and runs it in a local pool's kind of process."""

import atexit
import os
import queue
import shutil
import tempfile
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from explorable.cache.inputs import Input, Seen, Stamps, stamp
from explorable.cache.log import Span
from explorable.digests import digest
from explorable.errors import SiteError, shown_path
from explorable.load.libraries import generator_digest, versions
from explorable.load.modules import imported_packages
from explorable.sweep.runner import Briefing
from explorable.sweep.tasks import Outcome, Task
from explorable.sweep.worker import Worker


@dataclass
class Shipment:
    files: dict[str, bytes]  # by path from the site's folder
    briefing: Briefing
    libraries: dict[str, str]
    generator: str

    @property
    def key(self) -> str:
        return digest(repr(self.briefing), *self.files, *self.files.values())


class Cluster:
    def __init__(self, address: str, briefing: Briefing, files: Stamps) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise SiteError("--dask needs Dask", 'Install the extra: pip install ".[dask]"') from None
        try:
            client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise SiteError(f"no Dask scheduler with a worker answers at {address}: {error}") from None
        self._client: Any = client
        self.slots = 2 * sum(self._client.nthreads().values())
        self._stamps = files
        paths = sorted(path for _, path in files if os.path.isfile(path))
        contents = {shown_path(path): Path(path).read_bytes() for path in paths}
        shipment = Shipment(contents, briefing, versions(imported_packages()), generator_digest())
        self._key = shipment.key
        # A task and not a scatter: the scheduler can make it again if the worker that holds it is lost.
        self._shipment = self._client.submit(_unchanged, shipment, key=f"explorable-site-{self._key}")
        self._flying: dict[Any, Task] = {}

    def submit(self, task: Task) -> Future[Outcome]:
        task = replace(task, blobs=[blob.read() if isinstance(blob, Span) else blob for blob in task.blobs])
        remote = self._client.submit(_perform, self._key, self._shipment, task, pure=False, retries=2)
        future: Future[Outcome] = Future()

        def deliver(_: Any) -> None:
            self._flying.pop(remote, None)
            try:
                outcome = remote.result()
                future.set_result(replace(outcome, seen=self._as_here(outcome.seen), imported={}))
            except Exception as error:
                future.set_exception(SiteError(f"the Dask cluster failed in the step '{task.step}': {error}"))

        self._flying[remote] = task
        remote.add_done_callback(deliver)
        return future

    def under_way(self) -> list[tuple[Task, int]]:
        """The cluster does not say which run of a task it is in, so only a task of one run can be named."""
        return [(task, 0) for task in self._flying.copy().values() if len(task.settings) == 1]

    def _as_here(self, seen: Seen) -> Seen:
        """The files that a worker read are those that it was sent."""
        inputs = [Input(kind, os.path.abspath(one) if one.startswith("./") else one) for kind, one in seen.inputs]
        return Seen({input: self._stamps.get(input) or stamp(input) for input in inputs}, unseen=seen.unseen)

    def close(self) -> None:
        try:
            self._client.run(_release, self._key, on_error="ignore")
        finally:
            self._client.close()


def _unchanged(shipment: Shipment) -> Shipment:
    return shipment


@dataclass
class _Outpost:
    """The copy of a site on one Dask worker, and the processes that have loaded it."""

    folder: str
    idle: queue.SimpleQueue[Worker] = field(default_factory=queue.SimpleQueue)


_outposts: dict[str, _Outpost] = {}
_lock = threading.Lock()


def _perform(key: str, shipment: Shipment, task: Task) -> Outcome:
    with _lock:
        if key not in _outposts:
            _outposts[key] = _unpack(shipment)
            atexit.register(_release, key)
        outpost = _outposts[key]
        worker = Worker() if outpost.idle.empty() else outpost.idle.get()
    if not worker.pid:
        worker.spawn(outpost.folder, shipment.briefing)
    outcome = worker.perform(task)
    if worker.pid:
        outpost.idle.put(worker)
    inside = os.path.realpath(outpost.folder)
    outcome.seen.inputs = {Input(kind, one.replace(inside, "./", 1)): None for kind, one in outcome.seen.inputs}
    return outcome


def _unpack(shipment: Shipment) -> _Outpost:
    for name in shipment.libraries.keys() - {"python"}:
        __import__(name)
    here = versions(set(shipment.libraries))
    differing = [
        f"{name} {here.get(name)}, not {wanted}"
        for name, wanted in shipment.libraries.items()
        if here.get(name) != wanted
    ]
    if differing or shipment.generator != generator_digest():
        raise RuntimeError(f"a worker has {'; '.join(differing) or 'another version of explorable'}")
    folder = tempfile.mkdtemp(prefix="explorable-")
    for name, data in shipment.files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)
    return _Outpost(folder)


def _release(key: str) -> None:
    with _lock:
        if outpost := _outposts.pop(key, None):
            while not outpost.idle.empty():
                outpost.idle.get().stop()
            shutil.rmtree(outpost.folder, ignore_errors=True)
