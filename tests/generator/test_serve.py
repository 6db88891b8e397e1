import re
import signal
import subprocess
import urllib.error
import urllib.request

import psutil
import pytest

from support.sites import COMMAND, run


def test_serve_reloads_in_place_and_survives_a_mistake(site, browser, tmp_path):
    run("new", ".", cwd=site.root)
    site.edit("content/index.md", "At {value}", "Filler.\n\n" * 60 + "At {value}")
    site.write({"explorable.toml": 'groups = ["*"]', "content/part/growth.py": b""})
    (site.root / "content/growth.py").replace(site.root / "content/part/growth.py")
    with (tmp_path / "errors").open("w") as errors:
        server = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0"], cwd=site.root, stdout=subprocess.PIPE, stderr=errors, text=True
        )
    try:
        url = re.search(r"http://\S+", server.stdout.readline())[0]
        listening = [one.laddr.ip for one in psutil.Process(server.pid).net_connections() if one.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.goto(url)
        page.locator('input[name="rate"]').fill("20")
        page.get_by_text("1,745", exact=True).wait_for()
        page.evaluate("scrollTo(0, 900)")

        site.edit("content/part/growth.py", "100 * (1", "100 * (one")
        page.get_by_role("alert").get_by_text("NameError").wait_for()
        assert "NameError" in (tmp_path / "errors").read_text()

        site.edit("content/part/growth.py", "100 * (one", "200 * (1")
        page.get_by_text("3,490", exact=True).wait_for()
        assert page.locator('input[name="rate"]').input_value() == "20"
        assert page.evaluate("scrollY") == 900
        page.close()

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(urllib.request.Request(url, headers={"Host": "elsewhere.invalid"}))
    finally:
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
