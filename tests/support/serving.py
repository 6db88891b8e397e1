"""`explorable serve` on a site, asked as a tab would."""

import html
import json
import os
import re
import signal
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlencode

import psutil

from support.sites import COMMAND, wait_until

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        wait_until(lambda: "Serving on" in self.printed)
        self.url = re.search(r"http://\S+", self.printed)[0]

    @property
    def printed(self):
        return self.log.read_text()

    def get(self, path):
        return DIRECT.open(self.url + path, timeout=90).read().decode()

    def status(self):
        return json.loads(self.get("__explorable/status?seen=any&page=/"))

    def save(self, change):
        """Returns once the server has noticed."""
        before = self.status()["edition"]
        change()
        wait_until(lambda: self.status()["edition"] != before)

    def settle(self):
        """Wait until the last build has ended well, and no other follows."""
        while True:
            wait_until(lambda: self.status()["ended"])
            status = self.status()
            time.sleep(0.45)
            if status["ended"] and self.status()["edition"] == status["edition"]:
                assert status["built"], status["error"]
                return

    def values(self, page=""):
        """Those in the page that a tab gets after a save, by name, and whether that page is a preview."""
        for _ in range(100):
            self.get(f"__explorable/preview?{urlencode({'page': f'/{page}'})}")
            text = self.get(page)
            shown = json.loads(html.unescape(re.search('data-shown="(.*?)"', text)[1]))
            if shown["edition"] == self.status()["edition"] and not shown.get("pending"):
                return dict(re.findall(r'data-value="([\w.]+)"[^>]*>([^<]*)', text)), "pending" in shown
            time.sleep(0.2)
        raise AssertionError(self.printed)


@contextmanager
def serving(site, *arguments, env=None):
    """Fails unless Ctrl-C ends the server well, with all that it started."""
    log = site.root.parent / "served.txt"
    with log.open("w") as output:
        command, variables = [*COMMAND, "serve", "--port", "0", *arguments], getattr(site, "env", {}) | (env or {})
        process = psutil.Popen(
            command, cwd=site.root, env=os.environ | variables, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        yield Server(process, log)
    finally:
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0, log.read_text()
    wait_until(lambda: not any(map(_lives, children)))
    assert "explorable/commands" not in log.read_text(), log.read_text()  # no traceback of ours


def _lives(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
