"""What every page must pass: axe-core, no overflow on a phone, and no layout shift."""

from importlib.resources import files

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
MOST_SHIFT = 0.02

# Chromium flags the first half second of a new window as following input, so those entries count here too.
LAYOUT_SHIFT = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  return observer.takeRecords().reduce((sum, entry) => sum + entry.value, 0);
}"""

OVERFLOWING = """() => {
  const edge = document.documentElement.clientWidth;
  const mustFit = document.querySelectorAll("body *:not(svg *, pre *, .table *, .maths *, .natural *)");
  const outside = [...mustFit].filter((element) => {
    const { left, right, width } = element.getBoundingClientRect();
    return width > 1 && (left < -0.5 || right > edge + 0.5) && element.checkVisibility();
  });
  const names = outside.map((element) => element.outerHTML.slice(0, 120));
  return document.documentElement.scrollWidth > edge ? ["the page", ...names] : names;
}"""

# A chart is one image to a screen reader. Leaving its marks out saves most of axe's time.
AXE = """async (runOnly) => {
  const options = { runOnly, resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run({ exclude: [".chart > *"] }, options);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


def violations(page, only=None):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate((files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8"))
    return page.evaluate(AXE, {"type": "rule", "values": only} if only else {"type": "tag", "values": WCAG_22_AA})


def wake_all(page):
    for figure in page.locator("figure[data-explorable]:visible").all():
        figure.evaluate("figure => figure.scrollIntoView()")
        figure.and_(page.locator('[data-state="ready"]')).wait_for()


def open_gates(page):
    """Commit to every prediction and lock, those that others reveal included."""
    while (gate := page.locator("[data-gate]:not([data-locked]):visible").first).count():
        gate = page.locator(f'[id="{gate.get_attribute("id")}"]')
        for answer in gate.locator(".answer input").all()[:1]:
            answer.check()
        gate.locator('[data-action="commit"]').click()
        gate.locator(".revealed > *").first.wait_for(state="attached")


def audit(reader):
    """For a page just opened at 360 px. It is checked there in light, and then at 1280 px in dark."""
    page = reader.page
    wake_all(page)
    assert page.evaluate(LAYOUT_SHIFT) < MOST_SHIFT
    open_gates(page)
    wake_all(page)
    page.evaluate("scrollTo(0, 0)")
    assert page.evaluate(OVERFLOWING) == []
    assert violations(page) == []
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    assert page.evaluate(OVERFLOWING) == []
    assert violations(page, only=["color-contrast", "link-in-text-block", "target-size"]) == []
