"""Serves dist/, or a preview while that is out of date, with a script that keeps each tab current."""

import html
import ipaddress
import json
import mimetypes
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, parse_qsl, unquote, urlsplit

from explorable.commands.serving.builder import Builder
from explorable.commands.serving.looks import look_of
from explorable.commands.serving.previews import Previews
from explorable.commands.serving.status import Status
from explorable.frames.catalog import Json
from explorable.sweep.questions import Spellings

OWN_FILES = {f"/__explorable/{name}": Path(__file__).with_name(name) for name in ("reload.js", "reload.css")}
LASTING = re.compile(r"/assets/[^/]+-[0-9a-f]{12}\.(js|css)$")
PATIENCE = 1.0  # how long the request for a page waits for its figures
NOT_BUILT = b'<!doctype html><meta name="color-scheme" content="light dark"><title>Not built yet</title><body>'


@dataclass
class Served:
    dist: Path
    status: Status
    previews: Previews
    builder: Builder


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any, served: Served) -> None:
        self.served, self.status, self.previews = served, served.status, served.previews
        super().__init__(*arguments, directory=str(served.dist))

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query, keep_blank_values=True).items()}
        if url.path in OWN_FILES:
            self._send_file(url.path, OWN_FILES[url.path].read_bytes())
        elif url.path == "/__explorable/status":
            self._send_status(query)
        elif url.path == "/__explorable/preview":
            self._prepare_preview(query)
        elif url.path.endswith((".html", "/")):
            self._send_page()
        else:
            self._send_other(_path_in_site(self.path))

    def parse_request(self) -> bool:
        """A web page can point a name of its own at this machine, and must not get the site through it."""
        if not super().parse_request():
            return False
        name = urlsplit(f"//{self.headers.get('Host', 'localhost')}").hostname or ""
        if _is_loopback(self.connection.getsockname()[0]) and not (_is_loopback(name) or name == "0.0.0.0"):
            self.send_error(403, "Open this site by the address that `explorable serve` printed")
            return False
        return True

    def _send_status(self, query: dict[str, str]) -> None:
        if page := query.get("page", ""):
            self.previews.note_open(query.get("tab", ""), _path_in_site(page))
        answer = self.status.wait(query.get("seen", ""), query.get("tick"))
        if page and answer["built"]:
            answer["look"] = look_of(self._built_page(page)[1], self.status.built_files_edition)
        self._send_json(answer)

    def _prepare_preview(self, query: dict[str, str]) -> None:
        page = query.get("page", "")
        view = self.previews.view(_path_in_site(page), _spellings(page), set(query.get("first", "").split()), None)
        self._send_json(view.to_json() if view else {})

    def _send_page(self) -> None:
        path = _path_in_site(self.path)
        if view := self.status.needs_preview and self.previews.view(path, _spellings(self.path), None, PATIENCE):
            code, page = 200, view.draft.html
            shown = view.to_json() | {"edition": self.status.name_of(view.edition)}
        else:
            # Both are taken before a build can replace the page.
            edition, files_edition = self.status.name_of(self.status.built_edition), self.status.built_files_edition
            code, page = self._built_page(self.path)
            shown = {"look": look_of(page, files_edition), "edition": edition}
        additions = '<link rel="stylesheet" href="/__explorable/reload.css">'
        additions += f'<script src="/__explorable/reload.js" data-shown="{html.escape(json.dumps(shown))}"></script>'
        self._send(code if self.status.is_built else 200, "text/html; charset=utf-8", page + additions.encode())

    def _built_page(self, url: str) -> tuple[int, bytes]:
        wanted = Path(self.translate_path(url), "index.html" if urlsplit(url).path.endswith("/") else "")
        with suppress(OSError, ValueError):
            return 200, wanted.read_bytes()
        self._miss(_path_in_site(url))
        with suppress(OSError):
            if self.status.built_edition:
                return 404, Path(self.directory, "404.html").read_bytes()
        return 404, NOT_BUILT

    def _send_other(self, path: str) -> None:
        is_built = os.path.exists(self.translate_path(self.path))
        if (self.status.needs_preview or not is_built) and (data := self.previews.file(path)) is not None:
            self._send_file(path, data)
            return
        if not is_built:
            self._miss(path)
        super().do_GET()

    def _miss(self, path: str) -> None:
        if self.status.is_built and path in self.served.builder.outputs:
            self.served.builder.repair()

    def _send_json(self, answer: Json) -> None:
        self._send(200, "application/json", json.dumps(answer).encode())

    def _send_file(self, path: str, data: bytes) -> None:
        self._send(200, mimetypes.guess_type(path)[0] or "application/octet-stream", data)

    def _send(self, code: int, kind: str, body: bytes) -> None:
        self.send_response(code)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def end_headers(self) -> None:
        """A name with a digest in it never changes its meaning, and Vega is slow to compile afresh."""
        is_lasting = self.command == "GET" and LASTING.search(self.path) and self._code == 200
        self.send_header("Cache-Control", "max-age=86400, immutable" if is_lasting else "no-store")
        super().end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self._code = code

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def _path_in_site(url: str) -> str:
    path = unquote(urlsplit(url).path)
    return (path + "index.html" if path.endswith("/") else path).lstrip("/")


def _spellings(url: str) -> Spellings:
    return tuple(sorted(dict(parse_qsl(urlsplit(url).query, keep_blank_values=True)).items()))


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost" or name.endswith(".localhost")
