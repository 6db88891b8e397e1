"""`explorable serve`."""

import html
import ipaddress
import json
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from watchfiles import DefaultFilter, watch

from explorable.build import build
from explorable.cache import store
from explorable.config import open_site
from explorable.errors import Mistakes, SiteError
from explorable.units import counted, duration

RELOAD_SCRIPT = Path(__file__).with_name("reload.js")
LONGEST_POLL = 20


class Status:
    """The outcome of the latest build, for which browsers wait."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.version, self.error = "", ""

    def rebuild(self, root: Path, jobs: int | None) -> None:
        started, error = time.monotonic(), ""
        try:
            runs = build(root, jobs=jobs).figures.catalog.runs
            print(f"Built in {duration(time.monotonic() - started)}: {counted(runs, 'step run')}.", flush=True)
        except (SiteError, OSError) as failure:
            error = str(failure)
        except Exception:
            error = traceback.format_exc()
        if error:
            print(f"{error}\n", file=sys.stderr, flush=True)
        with self.changed:
            self.version, self.error = str(time.time_ns()), error
            self.changed.notify_all()


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any, status: Status, directory: str) -> None:
        self.status = status
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/__explorable/reload.js":
            self._send(200, "text/javascript", RELOAD_SCRIPT.read_bytes())
        elif url.path == "/__explorable/status":
            seen = parse_qs(url.query).get("seen", [""])[0]
            with self.status.changed:
                self.status.changed.wait_for(lambda: self.status.version != seen, LONGEST_POLL)
                answer = {"version": self.status.version, "error": self.status.error}
            self._send(200, "application/json", json.dumps(answer).encode())
        elif url.path.endswith((".html", "/")):
            self._send_page(Path(self.translate_path(self.path), "index.html" if url.path.endswith("/") else ""))
        else:
            super().do_GET()

    def parse_request(self) -> bool:
        """A web page can point a name of its own at this machine, and must not get the site through it."""
        if not super().parse_request():
            return False
        name = urlsplit(f"//{self.headers.get('Host', 'localhost')}").hostname or ""
        if _is_loopback(self.connection.getsockname()[0]) and not (_is_loopback(name) or name == "0.0.0.0"):
            self.send_error(403, "Open this site by the address that `explorable serve` printed")
            return False
        return True

    def _send_page(self, path: Path) -> None:
        version = self.status.version  # before the page is read, so that a build in between causes a reload
        code = 200 if path.is_file() else 404
        path = path if code == 200 else Path(self.directory, "404.html")
        page = path.read_bytes() if path.is_file() else b"<!doctype html><title>Not built yet</title><body>"
        script = f'<script src="/__explorable/reload.js" data-version="{html.escape(version)}"></script>'
        self._send(200 if self.status.error else code, "text/html; charset=utf-8", page + script.encode())

    def _send(self, code: int, kind: str, body: bytes) -> None:
        self.send_response(code)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost" or name.endswith(".localhost")


def serve(root: Path, host: str, port: int, jobs: int | None) -> None:
    root = open_site(root, Mistakes()).root
    status = Status()
    try:
        server = ThreadingHTTPServer((host, port), partial(Handler, status=status, directory=str(root / "dist")))
    except OSError as error:
        raise SiteError(f"cannot listen on {host}:{port}: {error.strerror}", "Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"Serving on http://{host}:{server.server_port}/ (Ctrl-C stops)", flush=True)
        while True:
            _watch(root, jobs, status)


def _watch(root: Path, jobs: int | None, status: Status) -> None:
    """Build, and again on each change, until the site comes to depend on other files outside its folder."""
    outside, inside = _dependencies(root)
    plain = DefaultFilter()

    def matters(change: Any, path: str) -> bool:
        return plain(change, path) and not path.startswith((f"{root / 'dist'}{os.sep}", str(root / ".explorable")))

    # The first, empty, batch comes once the watch has begun, so a save during the first build is not missed.
    batches = watch(
        root, *outside, watch_filter=matters, debounce=400, step=30, rust_timeout=100, yield_on_timeout=True
    )
    written: set[str] = set()
    for number, changes in enumerate(batches):
        sources = {root / name for name in ("content", "data", "templates", "explorable.toml")} | outside | inside
        touched = {Path(path) for _, path in changes if path not in written}  # a step's own log is no reason
        if not number or any(not sources.isdisjoint([path, *path.parents]) for path in touched):
            status.rebuild(root, jobs)
            written = getattr(store.load(root / ".explorable" / "watched"), "written", set())
            now_outside, inside = _dependencies(root)
            if not now_outside <= outside:
                return


def _dependencies(root: Path) -> tuple[set[Path], set[Path]]:
    paths = set(map(Path, getattr(store.load(root / ".explorable" / "watched"), "read", ())))
    paths |= {path.resolve() for path in paths if os.path.islink(path)}
    outside = {path for path in paths if not path.is_relative_to(root) and os.path.isfile(path)}
    return outside, {path for path in paths if root in path.parents and not path.is_relative_to(root / "content")}
