"""What a slider's step costs the browser, painting included, from Chromium's own trace."""

import bisect
import json

from playwright.sync_api import Locator

CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline"]


def step_costs(target: Locator, script: str) -> list[float]:
    """For each of the script's `bench.traced` moves, the CPU milliseconds of the page's thread and of rasterising."""
    browser = target.page.context.browser
    assert browser
    browser.start_tracing(page=target.page, categories=CATEGORIES)
    target.evaluate(script)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    stamps = sorted((event for event in events if event["name"] == "TimeStamp"), key=lambda event: event["ts"])
    times = [stamp["ts"] for stamp in stamps]
    threads = {(stamp["pid"], stamp["tid"]) for stamp in stamps}
    costs = [0.0] * (len(stamps) // 2)
    for event in events:
        on_the_page = event["name"] == "RunTask" and (event["pid"], event["tid"]) in threads
        if on_the_page or event["name"] == "RasterTask":
            # By its end, since the task that makes a move begins before its stamp.
            passed = bisect.bisect(times, event["ts"] + event.get("dur", 0))
            if passed % 2:
                costs[passed // 2] += event.get("tdur", 0) / 1000
    return costs
