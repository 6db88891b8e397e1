"""Makes sure of the browsers that the tests drive. For root on Debian it installs their packages.

With `--packages` it does only that, and needs nothing from the virtual environment.
"""

import os
import shutil
import subprocess
import sys


def missing_packages(have_chromium):
    present = {
        "chromium fonts-liberation": have_chromium,
        "firefox-esr": shutil.which("firefox-esr") or shutil.which("firefox"),
        "webkit2gtk-driver": shutil.which("WebKitWebDriver"),
        "xvfb xauth": shutil.which("xvfb-run") and shutil.which("xauth"),  # WebKit needs a screen
    }
    return [package for packages, found in present.items() if not found for package in packages.split()]


def install_packages():
    packages = missing_packages(os.environ.get("CHROMIUM") or shutil.which("chromium"))
    if packages and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"])
        subprocess.run(["apt-get", "install", "-y", "-qq", "-o", "Dpkg::Options::=--force-unsafe-io", *packages])


def have_chromium():
    from playwright.sync_api import sync_playwright

    from reading import system_chromium

    with sync_playwright() as playwright:
        return bool(system_chromium()) or os.path.exists(playwright.chromium.executable_path)


install_packages()
if "--packages" not in sys.argv:
    if not have_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
    if packages := missing_packages(have_chromium()):
        sys.exit(f"The tests need what Debian calls {' '.join(packages)}. CHROMIUM can name the path of a Chromium.")
