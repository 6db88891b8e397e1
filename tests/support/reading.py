"""A built site in Chromium, used as a reader would."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SUB_PATH = "/some/where/"
POLICY = "default-src 'self'; img-src 'self' data:; frame-src 'self' https://www.youtube-nocookie.com"
# This list replaces Playwright's own, so it starts with theirs. The last line saves two idle processes in each test.
UNUSED_FEATURES = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,"
    "PaintHolding,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,"
    "HttpsFirstBalancedModeAutoEnable,ThirdPartyStoragePartitioning,AvoidCorsURLLoaderRestartOnRedirect,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    f"--disable-features={UNUSED_FEATURES}",
]


def system_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright):
    """Fails, and never skips, where there is no browser: `make test` gets one."""
    return playwright.chromium.launch(executable_path=system_chromium(), args=QUIET)


class _Host(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(SUB_PATH)) if path.startswith(SUB_PATH) else ""

    def send_error(self, code, *_):
        """As a static host does, with the site's own page."""
        page = Path(self.directory, "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.read_bytes() if page.is_file() else b"Not found")

    def end_headers(self):
        self.send_header("Content-Security-Policy", POLICY)
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Serves a folder on loopback, under a sub-path and a strict Content-Security-Policy."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


class Reader:
    def __init__(self, page, base):
        self.page, self.base = page, base
        self.problems, self.requests = [], []
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda request: self._heard(request.url))

    def _heard(self, url):
        if url.startswith(self.base):
            self.requests.append(url.removeprefix(self.base))
        elif not url.startswith(("data:", "blob:", "about:")):
            self.problems.append(f"a request outside the site: {url}")

    def visit(self, path):
        self.page.goto(self.base + path)
        return self

    def in_another_tab(self):
        """A fresh load of the same address, at the same size."""
        other = Reader(self.page.context.new_page(), self.base)
        other.problems = self.problems
        other.page.set_viewport_size(self.page.viewport_size)
        other.page.goto(self.page.url)
        return other

    def figure(self, id):
        """The figure, scrolled to and with its current frame drawn."""
        figure = self.page.locator(f'figure[data-explorable="{id}"]').first
        figure.scroll_into_view_if_needed()
        self.page.locator(f'figure[data-explorable="{id}"][data-state="ready"]').first.wait_for()
        return figure

    def slide(self, id, control, index):
        """Move a slider to a position and let go of it."""
        self.figure(id).locator(f'input[name="{control}"]').fill(str(index))
        return self.figure(id)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def hold(self, pattern):
        """Requests for these files wait in the list that this returns, until `release`."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))
        return held

    def release(self, held):
        while not held:
            self.page.wait_for_timeout(10)
        for route in held:
            route.continue_()
        self.page.unroute_all()

    def forgive_failed_requests(self):
        self.problems[:] = [problem for problem in self.problems if "Failed to load resource" not in problem]

    def value(self, name):
        return self.page.locator(f'[data-value="{name}"]').first.text_content()
