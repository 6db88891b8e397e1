"""Charts as other people write them, each against values worked out by hand."""

import itertools
import json
import re

import pytest

from support.drawings import drawings
from support.sites import Site

PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000d49444154789c63f8cfc0f01f00050001ff"
    "89993d1d0000000049454e44ae426082"
)
SQUARE = [[0, 0], [0, 20], [30, 20], [30, 0], [0, 0]]
TOPOLOGY = {
    "type": "Topology",
    "arcs": [SQUARE, [[x + 30, y] for x, y in SQUARE]],
    "objects": {
        "lands": {
            "type": "GeometryCollection",
            "geometries": [{"type": "Polygon", "arcs": [[n]], "id": n + 1} for n in range(2)],
        }
    },
}
FEATURES = {"features": [{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [SQUARE]}}]}
LONG = ["Department of Agriculture (north)", "Department of Agriculture (south)", "Ministry of Inland Waterways"]
LONG += ["Board of Harbour Commissioners", "Office of National Statistics", "Council for Rural Housing"]
COUNTRIES = [
    "Austria",
    "Belgium",
    "Croatia",
    "Denmark",
    "Estonia",
    "Finland",
    "Germany",
    "Hungary",
    "Ireland",
    "Latvia",
]
WORDS = ["class", "constructor", "__proto__", "toString", "two\x0blines", "<b>&\"'"]

MODULE = f"""
    import datetime as dt

    import altair as alt
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    import explorable as ex

    k = ex.slider([1, 2])
    SIZES = ["small", "medium", "large"]
    sizes = pd.DataFrame({{"size": pd.Categorical(["large", "small", "medium"], SIZES, ordered=True), "v": [1, 2, 3]}})

    @ex.step
    def data(k):
        n = range(12)
        return {{
            "t": {{"x": [i + 1 for i in n], "y": [k * (1 + i * 7 % 5) for i in n], "g": ["abc"[i % 3] for i in n],
                  "d": [dt.date(2024, i + 1, 1) for i in n]}},
            "ids": {{"id": [2**60 + 1, 2**60 + 2, 2**60 + 3], "v": [k, 2, 3]}},
            "words": {{"word": {WORDS!r}, "v": [k] * 6}},
            "many": {{"g": {COUNTRIES!r}[k - 1 :], "v": range(k, 11)}},
            "long": {{"g": {LONG!r}, "v": [k, 2, 3, 4, 5, 6]}},
            "trees": {{"g": ["ash", "elm", "oak"], "v": [[1, 12][k - 1], 5, 9]}},
            "years": {{"year": [1950, 1951, 1952], "v": [1, 2, k]}},
            "night": pd.DataFrame({{"at": pd.date_range("2023-10-29", periods=5, freq="h", tz="Europe/Lisbon")}}),
            "pandas": sizes,
            "polars": pl.DataFrame({{"size": pl.Series(list(sizes["size"]), dtype=pl.Enum(SIZES)), "v": [1, 2, 3]}}),
            "arrow": pa.Table.from_pandas(sizes),
            "column": {{"size": sizes["size"].array, "v": [1, 2, 3]}},
            "spelt": {{"a": ["2024-03-01 00:00:00"], "b": ["2024/03/01"], "c": ["1 March 2024"], "e": ["03/25/2024"]}},
            "missing": [2.0, float("nan")][k - 1],
        }}

    def on(table="t"):
        return alt.Chart(ex.table(table))

    def show(name, chart, **options):
        ex.figure(data, chart=ex.panel(chart, **options), name=name)

    points = on().mark_point().encode(x="x:Q", y="y:Q")
    dated = on().mark_point().encode(x="d:T", y="y:Q")
    day = ex.slider([dt.date(2024, 6, 1), dt.date(2024, 9, 1)])
    zero = alt.condition("datum.value == 0", alt.value("red"), alt.value("#ddd"))
    doubled = on().transform_calculate(z="datum.y * 2")
    brush = alt.selection_interval(name="brush", encodings=["x"])
    click = alt.selection_point(name="click")

    show("axis_condition", points.encode(y=alt.Y("y:Q").axis(gridColor=zero)))
    show("shared_encoding", alt.layer(doubled.mark_line(), doubled.mark_point()).encode(x="x:Q", y="z:Q"))
    show("configured", on().mark_point().encode(x="g:N", y="y:Q").configure_axis(labelAngle=-45, tickCount=1)
         .configure_mark(opacity=0.5))
    show("ids", on("ids").mark_bar().encode(x="id:N", y="v:Q"))
    show("words", on("words").mark_bar().encode(y="word:N", x="v:Q") + on("words").mark_line().encode(
        y="word:N", x="v:Q", detail="word:N"))
    show("many", on("many").mark_circle().encode(x="v:Q", color="g:N"))
    show("right", on("long").mark_circle().encode(x="v:Q", color=alt.Color("g:N").legend(orient="right")))
    show("across", on("long").mark_bar().encode(y="g:N", x="v:Q"))
    show("upright", on("long").mark_bar().encode(x="g:N", y="v:Q"))
    bars = on("trees").mark_bar().encode(x="v:Q", y=alt.Y("g:N", sort="-x"))
    show("ranked", bars + bars.mark_text(dx=8).encode(text="v:Q").transform_filter("datum.v > 3"))
    show("years", on("years").mark_line().encode(x="year:Q", y="v:Q"))
    show("years_as_dates", on("years").mark_line().encode(x="year:T", y="v:Q"))
    show("night", on("night").mark_point().encode(x="at:T"))
    for kind in ("pandas", "polars", "arrow", "column"):
        show(kind, on(kind).mark_bar().encode(x="size:O", y="v:Q", color="size:N"))
    show("inline", alt.Chart(sizes).mark_bar().encode(x="size:O", y="v:Q", color="size:N"))
    show("spelt", alt.layer(*(on("spelt").mark_text().encode(alt.Text(f"{{c}}:T", format="%d %b %H")) for c in "abce")))
    tokyo = pd.DataFrame({{"d": pd.to_datetime(["2024-03-01"]).tz_localize("Asia/Tokyo")}})
    show("zoned", alt.Chart(tokyo).mark_text().encode(alt.Text("d:T", format="%d %b %H")))
    show("until", dated.transform_filter("datum.d <= day") + on().mark_rule().encode(x=alt.datum(alt.expr("day"))))
    show("until_text", points.transform_filter("datum.d <= day && datum.d > '2024/02/01'"))
    show("after", dated.transform_filter(alt.FieldGTPredicate(field="d", timeUnit="yearmonthdate", gt="2024-06-15")))
    show("date_domain", dated.encode(x=alt.X("d:T").scale(domain=["2024-01-01", "2024-12-01"])))
    show("binned", points.encode(color=alt.Color("x:Q").bin(step=2)))
    show("pie", on().mark_arc().encode(theta="sum(y):Q", color="g:N"))
    show("ticks", on().mark_tick().encode(x=alt.X("x:Q").scale(domain=[3, 6]), y="g:N"))
    show("unplaced", points + alt.Chart().mark_rule().encode(y=alt.datum(alt.expr("missing"))))
    show("resampled", on().mark_errorband(extent="ci").encode(x="g:N", y="y:Q"))
    cells = on().encode(x="x:O", y="g:N")
    contrast = alt.condition("datum.y > 6", alt.value("white"), alt.value("black"))
    show("cells", cells.mark_rect().encode(color="y:Q") + cells.mark_text().encode(text="y:Q", color=contrast))
    show("labelled", bars + bars.mark_text(align="left", dx=4, color="black").encode(text="g:N"))
    dual = alt.layer(on().mark_line().encode(x="d:T", y="y:Q"), dated.encode(y="x:Q")).resolve_scale(y="independent")
    show("dual", dual, pick=ex.pick(y=k))
    red = lambda selection: alt.condition(selection, alt.value("red"), alt.value("gray"), empty=False)
    show("brushed", points.encode(color=red(brush)).add_params(brush))
    summed = points.transform_joinaggregate(all="sum(y)").mark_circle(size=300)
    show("brushed_anew", summed.encode(color=red(brush)).add_params(brush))
    show("clicked", points.mark_circle(size=300).encode(color=red(click)).add_params(click))
    show("images", points.transform_calculate(u="'art/a b.png'").mark_image(width=9, height=9).encode(url="u:N"))
    show("links", points.transform_calculate(u="'deep/page.md#' + datum.g").mark_circle().encode(href="u:N"))
    lands = alt.Chart(alt.topo_feature("data/lands.json", "lands")).mark_geoshape().encode(color="y:Q")
    show("topology", lands.transform_lookup("id", alt.LookupData(ex.table("t"), "x", ["y"])))
    show("features", alt.Chart(alt.Data(url="one.geojson", format=alt.DataFormat(property="features"))).mark_geoshape())
    show("wide", alt.hconcat(*[points.properties(width=250, height=100)] * 3))
    with alt.theme.enable("fivethirtyeight"):
        show("themed", points)

    quantity = ex.choice(["people", "share", "wealth"])

    @ex.step
    def measured(quantity, k):
        size = {{"people": 1e6, "share": 0.01, "wealth": 2e6}}[quantity]
        return {{"t": {{"x": [1, 2], "y": [size, size * 2.5 * k]}}}}

    menu = ex.figure(measured, chart=points)
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        "content/m.py": MODULE,
        "content/deep/page.md": ":::{explorable} m.images\n:::\n\n:::{explorable} m.links\n:::\n",
        "content/art/a b.png": PIXEL,
        "content/one.geojson": json.dumps(FEATURES),
        "data/lands.json": json.dumps(TOPOLOGY),
    }
    site = Site(tmp_path_factory.mktemp("any")).write(files)
    site.build()
    return site


class Shown:
    """One figure's embed, in a time zone far from the build's."""

    def __init__(self, reader, name):
        self.reader, self.id = reader.visit(f"embed/m.{name}.html"), f"m.{name}"
        self.figure = reader.figure(self.id)

    def slide(self, control="k"):
        self.reader.slide(self.id, control, 1)
        return self

    def each(self, selector, script):
        return self.figure.locator(f".live {selector}").evaluate_all(f"(all) => all.map((one) => {script})")

    def items(self, kind, name):
        return self.each(f".role-mark.mark-{kind} > *", f"one.__data__.{name}")

    def labels(self, selector=".role-axis-label"):
        """Those that can be seen, with their lines joined."""
        script = "one.getAttribute('opacity') != '0' && [...one.childNodes].map((line) => line.textContent).join(' ')"
        return [text for text in self.each(f"{selector} text", script) if text]

    def boxes(self, selector):
        return self.each(selector, "one.getBoundingClientRect().toJSON()")

    @property
    def plot(self):
        return self.boxes(".role-frame > g > .background")[0]


@pytest.fixture
def show(built, read):
    readers = {}

    def shown(name, **options):
        key = str(options)
        if key not in readers:
            readers[key] = read(built.dist, visit=False, timezone_id="Asia/Tokyo", **options)
        return Shown(readers[key], name)

    return shown


def test_columns_that_only_some_part_of_a_chart_makes(show):
    assert show("axis_condition").each(".role-axis-grid line", "one.getAttribute('stroke')").count("red") == 1
    assert show("shared_encoding").slide().items("symbol", "datum.z")[:3] == [4, 12, 20]


def test_the_authors_configuration_and_theme_win(show):
    chart = show("configured")
    assert set(chart.items("symbol", "opacity")) == {0.5}
    assert chart.labels() == ["a", "b", "c", "0", "10"]
    assert set(chart.each(".role-axis-label text", "one.__data__.angle")) == {-45}
    themed = show("themed", color_scheme="dark")
    assert set(themed.each(".role-axis-grid line", "one.getAttribute('stroke')")) == {"#cbcbcb"}
    assert themed.each("svg", "getComputedStyle(one).backgroundColor") == ["rgb(240, 240, 240)"]
    assert set(themed.each(".role-axis-title text", "getComputedStyle(one).fill")) == {"rgb(51, 51, 51)"}


def test_any_value_is_a_category(show):
    ids = show("ids", width=360).slide()
    assert ids.labels()[:3] == [str(2**60 + n) for n in (1, 2, 3)]
    assert len(set(ids.items("rect", "x"))) == 3
    words = show("words").slide()
    assert sorted(words.items("rect", "datum.word")) == sorted(WORDS)
    assert len(set(words.items("rect", "y"))) == len(words.boxes(".mark-line path")) == len(WORDS)


def test_each_category_keeps_a_colour_of_its_own(show):
    chart = show("many")
    colours = chart.items("symbol", "fill")
    assert len(set(colours)) == len(COUNTRIES)
    assert chart.slide().items("symbol", "fill") == colours[1:]
    assert len(set(show("binned").items("symbol", "stroke"))) == 6


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow", "column", "inline"])
def test_ordered_categories(show, kind):
    chart = show(kind)
    assert chart.labels()[:3] == chart.labels(".role-legend-label") == ["small", "medium", "large"]


def test_a_ranking_is_sorted_in_every_frame_whatever_other_layers_say(show):
    chart = show("ranked")

    def from_the_top():
        return [name for _, name in sorted(zip(chart.items("rect", "y"), chart.items("rect", "datum.g"), strict=True))]

    assert from_the_top() == ["oak", "elm", "ash"]
    chart.slide()
    assert from_the_top() == ["ash", "oak", "elm"]


@pytest.mark.parametrize("width", [360, 520, 1280])
def test_legends_and_labels_can_be_read_at_any_width(show, width):
    for name, selector, names in [
        ("many", ".role-legend-label", COUNTRIES),
        ("right", ".role-legend-label", LONG),
        ("across", ".role-axis-label", LONG),
        ("upright", ".role-axis-label", LONG),
    ]:
        chart = show(name, width=width)
        texts = [text for text in chart.labels(selector) if not text[0].isdigit()]
        assert len(set(texts)) == len(names), name
        assert names is COUNTRIES or [sum(side in text for text in texts) for side in ("north", "south")] == [1, 1]
        (panel,) = chart.boxes("svg")
        for box in chart.boxes(f"{selector} text"):
            assert panel["left"] - 2 <= box["left"] < box["right"] <= panel["right"] + 2, name
            assert panel["top"] - 2 <= box["top"] < box["bottom"] <= panel["bottom"] + 2, name
        assert chart.plot["width"] > 0.4 * panel["width"] and chart.plot["height"] > 120, name


def test_a_wide_composite_scrolls_before_it_is_too_small_to_read(show):
    chart = show("wide", width=360)
    assert min(box["height"] for box in chart.boxes(".role-axis-label text")) > 8
    assert chart.reader.page.evaluate("document.documentElement.scrollWidth") == 360


def test_years(show):
    assert show("years").labels()[:3] == show("years_as_dates").labels()[:3] == ["1950", "1951", "1952"]


def test_dates_in_any_spelling(show):
    assert show("spelt").items("text", "text") == ["01 Mar 00"] * 3 + ["25 Mar 00"]
    assert show("zoned").items("text", "text") == ["01 Mar 00"]
    night = show("night").items("symbol", "x")
    assert [round(b - a) for a, b in itertools.pairwise(night)] == [round(night[-1] / 4)] * 4
    assert show("after").items("symbol", "datum.x") == [7, 8, 9, 10, 11, 12]
    year = show("date_domain")
    assert year.items("symbol", "x")[::11] == pytest.approx([0, year.plot["width"]], abs=0.1)


def test_a_date_from_a_control(show):
    chart = show("until")
    assert chart.items("symbol", "datum.x") == [1, 2, 3, 4, 5, 6]
    assert chart.slide("day").items("symbol", "datum.x") == list(range(1, 10))
    assert chart.items("rule", "x")[0] == pytest.approx(chart.items("symbol", "x")[-1])
    assert show("until_text").items("symbol", "datum.x") == [3, 4, 5, 6]


def test_a_pie_closes_in_every_frame(show):
    chart = show("pie")
    for _ in range(2):
        assert max(chart.items("arc", "startAngle") + chart.items("arc", "endAngle")) == pytest.approx(6.2832, abs=1e-4)
        chart.slide()


def test_marks_outside_a_domain_or_with_no_place(show):
    assert show("ticks").plot["width"] > 700
    chart = show("unplaced")
    assert chart.items("rule", "opacity") != [0]
    assert chart.slide().items("rule", "opacity") == [0]


def test_labels_past_the_plot_have_room_in_every_frame(show):
    chart = show("labelled", width=360).slide()
    assert max(box["right"] for box in chart.boxes(".role-mark text")) <= chart.boxes("svg")[0]["right"] + 1


def test_a_menu_of_quantities_of_other_sizes_gives_each_its_axis(show):
    chart = show("menu")
    for quantity, top in [("share", "0.05"), ("people", "5,000,000"), ("wealth", "10,000,000")]:
        chart.figure.get_by_label(quantity).check()
        for position in (0, 1):
            chart.reader.slide("m.menu", "k", position)
            assert chart.labels()[-1] == top


def test_text_on_cells_keeps_its_colour_in_the_dark_and_text_on_the_page_does_not(show):
    painted = "getComputedStyle(one).fill"
    cells = show("cells", color_scheme="dark").slide()
    expected = ["rgb(255, 255, 255)" if y > 6 else "rgb(0, 0, 0)" for y in cells.items("text", "datum.y")]
    assert cells.each(".role-mark text", painted) == expected
    assert set(show("labelled", color_scheme="dark").each(".role-mark text", painted)) == {"rgb(228, 231, 236)"}


def test_picking_on_one_of_two_axes(show):
    chart = show("dual")
    chart.reader.page.mouse.click(chart.plot["left"] + 50, chart.plot["top"] + 20)
    chart.reader.page.wait_for_url("**/*m.k=2")


@pytest.mark.parametrize("name", ["brushed", "brushed_anew"])
def test_a_brush_can_be_dragged_and_outlasts_a_move(show, name):
    chart = show(name)
    mouse, plot = chart.reader.page.mouse, chart.plot

    def drag(start, end):
        mouse.move(plot["left"] + plot["width"] * start / 12, plot["top"] + 5)
        mouse.down()
        mouse.move(plot["left"] + plot["width"] * end / 12, plot["top"] + 5, steps=4)
        mouse.up()

    def red():
        chart.reader.page.wait_for_timeout(100)
        return chart.each(""".mark-symbol :is([fill="red"], [stroke="red"])""", "one.__data__.datum.x")

    drag(1.5, 3.5)
    assert red() == [2, 3]
    drag(2.5, 7.5)
    assert red() == [7, 8]
    chart.slide()
    assert red() == [7, 8]
    drag(7.5, 8.5)
    assert red() == [8, 9]


def test_a_clicked_row_stays_selected(show):
    chart = show("clicked")
    chart.figure.locator(".mark-symbol path").nth(4).click()
    chart.figure.locator('[fill="red"]').wait_for()
    assert chart.slide().each('[fill="red"]', "one.__data__.datum.x") == [5]


@pytest.mark.parametrize("offline", [False, True])
def test_images_and_links_from_a_page_in_a_folder(built, read, offline):
    reader = read(built.dist, "deep/page.html", offline=offline)
    assert 'href="../art/a%20b.png"' in (built.dist / "deep/page.html").read_text(encoding="utf-8")
    assert (built.dist / "art/a b.png").read_bytes() == PIXEL
    image = reader.slide("m.images", "k", 1).locator(".live image").first
    assert image.get_attribute("href") == f"{reader.base}art/a%20b.png"
    reader.figure("m.links").locator(".live .mark-symbol path").nth(1).click()
    reader.page.wait_for_url(f"{reader.base}deep/page.html#b")


def test_an_export_holds_its_images_and_the_licences(built, read, tmp_path):
    assert built.run("export", "m.images", "-o", tmp_path / "one.html").returncode == 0
    reader = read(tmp_path, "one.html", offline=True)
    assert reader.slide("m.images", "k", 1).locator(".live image").first.get_attribute("href")[:10] == "data:image"
    assert reader.requests == ["one.html"]
    for file in (tmp_path / "one.html", built.dist / "assets/licences.txt"):
        text = re.sub(r"\s+", " ", file.read_text(encoding="utf-8"))
        for words in ("University of Washington", "Mike Bostock", "Ariya Hidayat", "Charles Karney", "Cynthia Brewer"):
            assert words in text
        assert "Neither the name of the copyright holder" in text and "Permission to use, copy, modify" in text


def test_maps_from_local_files(show):
    lands = show("topology")
    assert lands.items("shape", "datum.y") == [1, 3]
    assert lands.slide().items("shape", "datum.y") == [2, 6]
    assert show("features").boxes(".mark-shape path")[0]["height"] > 250


def test_a_bootstrap_is_the_same_in_every_build_and_visit(built, show, tmp_path):
    first = drawings(show("resampled").figure)
    chart = show("resampled").slide()
    assert drawings(chart.reader.slide("m.resampled", "k", 0)) == first
    again = built.run("build", "--no-cache", "--out", tmp_path / "again", env={"TZ": "America/Los_Angeles"})
    assert again.returncode == 0
    for embed in built.dist.glob("embed/*.html"):
        assert (tmp_path / "again/embed" / embed.name).read_bytes() == embed.read_bytes()
