"""Data, its downloads, and how tables are rounded and wrapped."""

import csv
import io
import random

import pytest
from playwright.sync_api import expect

from explorable.frames.scalars import encode_scalar

BROKEN_WORDS = """() => [...document.querySelectorAll(":is(th, td)")].filter((cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  const pieces = [...range.getClientRects()];
  const spills = pieces.some(({ right }) => right > cell.getBoundingClientRect().right + 1);
  return spills || (pieces.length > 1 && !cell.textContent.includes(" "));
}).map((cell) => cell.textContent)"""


def cells(scope):
    return scope.locator("tbody tr > *").all_text_contents()


def test_data_opens_on_what_the_figure_shows_and_keeps_answers_out(read, kiln):
    reader = read(kiln)
    data = reader.figure("kiln.firing").locator(".data")
    reader.press("Data")
    expect(data.locator("caption")).to_have_text(["pots", "log"])
    assert cells(data.locator("table").first) == ["Heat", "2", "Glaze", "Clear", "batch", "0", "Hardness", "222"]
    data.locator("summary").click()
    reader.slide("kiln.firing", "heat", 2)
    expect(data.locator("caption")).to_have_text(["pots", "log", "shelf"])
    assert [word for word in ("ideal", "passed", "xylophone") if word in data.text_content()] == []


def test_data_holds_only_the_rows_that_are_drawn_so_far(read, gallery):
    reader = read(gallery, "embed/waves.walk.html?waves.moves=2")
    reader.press("Data")
    expect(reader.page.get_by_role("table", name="path").locator("tbody th")).to_have_text(["0", "1", "2"])


def test_a_download_names_its_setting_and_keeps_text_as_text(read, kiln):
    reader = read(kiln, "index.html?kiln.heat=4&kiln.glaze=Blue/green")
    figure = reader.figure("kiln.firing")
    reader.press("Data")
    with reader.page.expect_download() as download:
        figure.get_by_role("button", name="Download CSV").nth(1).click()
    text = download.value.path().read_bytes().decode()
    assert text.startswith("\N{ZERO WIDTH NO-BREAK SPACE}")
    pots, changes = zip(*csv.reader(io.StringIO(text[1:], newline="")), strict=True)
    assert pots == ("pot", "'=1+1", "'+a", "'-b", "'@c", "'\td", "'\re", "café; ñ")
    assert changes[:3] == ("'=change", str(-4 / 3), "1.5")
    assert download.value.suggested_filename == "kiln.firing-pots heat=4 glaze=Blue_green batch=0.csv"


@pytest.mark.parametrize("scripts", [False, True], ids=["poster", "live"])
def test_tables_round_sensibly_and_break_only_between_words(read, kiln, scripts):
    reader = read(kiln, width=360, java_script_enabled=scripts)
    if scripts:
        reader.figure("kiln.firing")
    assert cells(reader.page.locator("[data-readout]")) == [
        *["Temperatureschwankungen", "2024-03-31", "0.6667", "51.50741", "1234568", "1.235e-09"],
        *["", "2024-04-01", "0.3", "51.50799", "99999.7", "1"],
    ]
    assert reader.page.evaluate(BROKEN_WORDS) == []
    expect(reader.page.locator("th:empty")).to_have_count(0)


def test_a_markdown_table_has_no_empty_heading_and_keeps_a_date_whole(read, kiln):
    page = read(kiln, "words.html", width=360).page
    expect(page.locator("th")).to_have_text(["Day", "Remark"])
    assert page.evaluate(BROKEN_WORDS) == []


def test_the_browser_rounds_as_the_build_does(modules):
    from explorable.pages.tables import rounded_texts

    rng = random.Random(1)
    columns = [[0.3, 0.1 + 0.2], [0.0, -0.0, None], [1e308, -1e308], [99999.5, 7, "text"], [float("nan"), 1e12 - 0.5]]
    for _ in range(300):
        centre, spread = (rng.choice([-1, 1]) * 10 ** rng.uniform(-9, 18) for _ in range(2))
        columns.append([centre + spread * rng.random() for _ in range(3)])
    script = """async (columns) => {
      const [{ roundingOf }, { formatValue }] = [await import("./tables.js"), await import("./format.js")];
      return columns.map((cells) => cells.map((cell) => formatValue(cell, roundingOf(cells)(cell))));
    }"""
    stored = [list(map(encode_scalar, column)) for column in columns]
    assert modules.evaluate(script, stored) == list(map(rounded_texts, columns))
