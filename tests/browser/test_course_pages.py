import os
from pathlib import Path

import pytest

from browser.audits import audit
from support.sites import REPOSITORY

CONTENT = Path(os.environ.get("COURSE_SITE", REPOSITORY)) / "content"


@pytest.mark.parametrize("name", sorted(page.stem for page in CONTENT.glob("[!_.]*.md")))
def test_page_is_accessible_fits_a_phone_and_holds_still(read, course, name):
    audit(read(course, f"{name}.html", width=360, height=740))


# Moves every control of a figure to each end and to a few seeded places, then returns its marks.
WANDER = """async (figure, moves) => {
  const settled = async () => {
    while (!["ready", "error"].includes(figure.dataset.state)) await new Promise((resolve) => setTimeout(resolve));
    if (figure.dataset.state === "error" || figure.innerHTML.match(/[ML,(" ]NaN/)) throw new Error(figure.id);
  };
  for (const [move, fraction] of moves.entries()) {
    for (const [place, control] of [...figure.querySelectorAll("[data-control]")].entries()) {
      const along = move < 2 ? fraction : (fraction * (place + 1.618)) % 1;
      const inputs = [...control.querySelectorAll("input:enabled, select, [data-action=resample]")];
      const input = inputs[Math.round(along * (inputs.length - 1))];
      if (input?.type === "range") input.value = Math.round(along * input.max);
      else if (input?.options) input.selectedIndex = Math.round(along * (input.options.length - 1));
      else input?.click();
      if (input && input.type !== "hidden") input.dispatchEvent(new Event("input", { bubbles: true }));
      await settled();
    }
  }
  const shapes = [...figure.querySelectorAll(".role-mark > *")];
  const described = (shape) => [...shape.attributes].map(({ name, value }) => `${name}=${value}`).sort();
  const plots = [...figure.querySelectorAll(".root > g > .background")].map((plot) => plot.getAttribute("d"));
  return { plots, marks: shapes.map((shape) => [...described(shape), shape.textContent].join()).sort() };
}"""


@pytest.mark.parametrize("name", sorted(page.stem for page in CONTENT.glob("[0-9]*.md")))
def test_a_figure_that_was_moved_about_looks_as_it_does_opened_afresh(read, course, name):
    reader = read(course, visit=False)
    # Scenes would move the controls as the test scrolls.
    reader.page.add_init_script("addEventListener('scroll', (event) => event.stopImmediatePropagation())")
    reader.visit(f"{name}.html")
    ids = reader.page.locator("[data-explorable]").evaluate_all("figures => figures.map((figure) => figure.id)")
    for id in ids:
        reader.figure(id).evaluate(WANDER, [1, 0, 0.37])

    def drawn(width):
        reader.page.set_viewport_size({"width": width, "height": 800})
        reader.page.wait_for_timeout(400)  # for the charts and the address to catch up
        return {id: reader.figure(id).evaluate(WANDER, []) for id in ids}

    moved, moved_and_resized = drawn(1280), drawn(880)
    reader.page.set_viewport_size({"width": 1280, "height": 800})
    reader.page.reload()
    fresh = drawn(1280)
    # A mark at the edge of the first frame drawn can cost the plot a pixel, until it is laid out again.
    alike = [id for id in ids if moved[id]["plots"] == fresh[id]["plots"]]
    assert alike
    assert [id for id in alike if moved[id] != fresh[id] or not fresh[id]["marks"]] == []
    assert [id for id, marks in drawn(880).items() if marks != moved_and_resized[id]] == []
