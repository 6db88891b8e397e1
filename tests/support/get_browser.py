"""Makes sure that there is a Chromium: the system's, Playwright's own or, for root on Debian, the package."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from reading import system_chromium


def have_browser():
    with sync_playwright() as playwright:
        return bool(system_chromium()) or os.path.exists(playwright.chromium.executable_path)


def installers():
    if shutil.which("apt-get") and os.geteuid() == 0:
        yield "apt-get update -qq && apt-get install -y -qq chromium fonts-liberation"
    yield f'"{sys.executable}" -m playwright install chromium'


for command in installers():
    if not have_browser():
        subprocess.run(command, shell=True)
if not have_browser():
    sys.exit("Could not get Chromium. Install it, or set CHROMIUM to its path.")
