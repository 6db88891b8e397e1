"""The system's Firefox and WebKit, which Playwright cannot drive. Each gives `visit`, `run` and `act`."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

import psutil

from support.sites import wait_until

FIREFOX_SETTINGS = {
    "marionette.port": 0,  # any free one
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
}


def program(*names):
    """Fails, and never skips, where there is none: `make browser` gets them."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not installed. Run `make browser`."
    return found


@contextmanager
def running(command, home):
    environment = os.environ | {"HOME": str(home)}
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        family = [*process.children(recursive=True), process]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.terminate()
        process.wait()


class Firefox:
    """Speaks Marionette: JSON, with its length in front."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._send("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result

    def visit(self, url):
        self._send("Navigate", url=url)

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)["value"]

    def act(self, device):
        self._send("PerformActions", actions=[device])


class WebKit:
    """Speaks W3C WebDriver."""

    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self._send("", capabilities={})["sessionId"]

    def _send(self, path, **parameters):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=60)
        connection.request("POST", self._session + path, json.dumps(parameters).encode())
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def visit(self, url):
        self._send("/url", url=url)

    def run(self, script, *arguments):
        return self._send("/execute/sync", script=script, args=arguments)

    def act(self, device):
        self._send("/actions", actions=[device])


@contextmanager
def firefox(folder):
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_SETTINGS.items()]
    (folder / "user.js").write_text("".join(lines))
    port = folder / "MarionetteActivePort"
    with running([program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", folder], folder):
        wait_until(lambda: port.is_file() and port.read_text())
        with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=60) as connection:
            yield Firefox(connection.makefile("rwb"))


@contextmanager
def webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    def is_listening():
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    screen = [program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1280x900x24"]
    with running([*screen, program("WebKitWebDriver"), f"--port={port}"], folder):
        wait_until(is_listening)
        yield WebKit(port)
