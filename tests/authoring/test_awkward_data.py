"""Data that trips charting tools, drawn in Chromium. Bars run along x on a scale of 0 to 10, so lengths give values."""

import pytest

from support.sites import Site

COLUMNS = ["a.b", "with space", "x[0]", "it's", 'say "hi"', "größe", "数量", "rate (%)"]
MODULE = f"""
    import datetime as dt

    import altair as alt
    import numpy as np
    import pandas as pd
    import polars as pl

    import explorable as ex

    COLUMNS = {COLUMNS!r}
    scale = ex.slider([1, 2])
    rows = ex.slider([2, 0])
    width = ex.slider([3, 6])
    datum = ex.slider([1, 2])
    TEN = alt.Scale(domain=[0, 10])

    def bars(table, x="value:Q", y="name:N"):
        return alt.Chart(ex.table(table)).mark_bar().encode(alt.X(x, scale=TEN), y=y)

    @ex.step
    def named(scale):
        return {{"odd": {{column: [scale * (n + 1) / 2] for n, column in enumerate(COLUMNS)}}}}

    odd = alt.Chart(ex.table("odd")).mark_bar()
    columns = ex.figure(named, chart=alt.layer(*(
        odd.encode(alt.X(field=column, type="quantitative", scale=TEN), y=alt.datum(column))
        for column in COLUMNS
    )))
    shorthand = ex.figure(named, chart=odd.encode(alt.X("a.b:Q", scale=TEN)))

    @ex.step
    def kinds(scale):
        names = pd.Categorical(["Zürich", "東京", "القاهرة"])
        values = pd.array([scale, None, 3], dtype="Int64")
        return {{
            "cities": pd.DataFrame({{"name": names, "value": values}}),
            "sizes": pl.DataFrame({{"name": pl.Series(["S", "L"], dtype=pl.Enum(["S", "L"])), "value": [np.nan, 4.0]}}),
            "gappy": {{"x": range(5), "y": [1, 2, np.nan, 4, 5]}},
        }}

    cities = ex.figure(kinds, chart=bars("cities"))
    sizes = ex.figure(kinds, chart=bars("sizes"))
    gap = ex.figure(kinds, chart=alt.Chart(ex.table("gappy")).mark_line().encode(x="x:Q", y="y:Q"))

    @ex.step
    def some(rows):
        listed = [{{"name": "ab"[n], "value": n + 1}} for n in range(rows)]
        return {{"listed": listed, "framed": pd.DataFrame(listed, columns=["name", "value"]), "never": []}}

    listed = ex.figure(some, chart=bars("listed"), readouts=[ex.tabulate("listed")])
    framed = ex.figure(some, chart=bars("framed"))
    never = ex.figure(some, chart=bars("never"))

    @ex.step
    def sized(width, datum):
        return {{"height": width + 1, "E": 2 * datum, "one": [{{"name": "a", "n": 1}}]}}

    one = alt.Chart(ex.table("one")).mark_bar().encode(alt.X("value:Q", scale=TEN))
    reserved = ex.figure(sized, chart=alt.layer(*(
        one.transform_calculate(value="datum.n * " + name).encode(y=alt.datum(name))
        for name in ["width", "height", "E"]
    )))
    live = ex.figure(sized, chart=alt.Chart(ex.table("one")).mark_bar().encode(
        x=alt.XDatum(alt.expr("height"), scale=TEN), x2=alt.datum(0), y="name:N"
    ))

    @ex.step
    def calendar(scale):
        days = [dt.date(2024, 1, 1), dt.date(2024, 3, 31)]
        times = [dt.datetime(2024, 1, 1, 0, 30), dt.datetime(2024, 3, 31, 23, 30)]
        return {{
            "first": days[0],
            "plain": {{"when": days}},
            "numpy": {{"when": np.array(days, dtype="datetime64[D]")}},
            "pandas": pd.DataFrame({{"n": [1, 2]}}, index=pd.DatetimeIndex(days, name="when")),
            "polars": pl.DataFrame({{"when": days}}),
            "clock": {{"when": times}},
            "zoned": pd.DataFrame({{"when": pd.to_datetime(times).tz_localize("Asia/Tokyo")}}),
        }}

    def dated(table):
        text = alt.Text("when:T", format="%d %b %H:%M")
        return alt.Chart(ex.table(table)).mark_text().encode(alt.X("when:T", axis=None), text, y=alt.datum(table))

    dates = ex.figure(calendar, chart=alt.layer(*map(dated, ["plain", "numpy", "pandas", "polars", "clock", "zoned"])))
    months = ex.figure(calendar, chart=alt.Chart(ex.table("plain")).mark_bar().encode(x="month(when):O", y="count()"))
    axis = ex.figure(calendar, chart=alt.Chart(ex.table("plain")).mark_point().encode(
        alt.X("when:T").axis(format="%d %b %H:%M", tickCount="month", title=None)
    ))
"""
PAGES = {
    "columns": ["columns", "shorthand"],
    "kinds": ["cities", "sizes", "gap"],
    "empty": ["listed", "framed", "never"],
    "reserved": ["reserved", "live"],
    "dates": ["dates", "months", "axis"],
}
LENGTHS = """figure => {
    const plot = figure.querySelector(".chart .role-frame path.background").getBBox().width;
    const bars = [...figure.querySelectorAll(".chart .mark-rect.role-mark path")];
    return bars.map(bar => Math.round(100 * bar.getBBox().width / plot) / 10);
}"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    files = {
        f"content/{page}.md": "".join(
            f":::{{explorable}} odd.{name}\n{{value}}`odd.dates.first`\n:::\n" for name in names
        )
        for page, names in PAGES.items()
    }
    return Site(tmp_path_factory.mktemp("awkward")).write({"content/odd.py": MODULE, **files}).build()


def lengths(figure):
    return figure.evaluate(LENGTHS)


def texts(figure, role):
    return figure.locator(f".chart .role-{role} text").all_text_contents()


def test_columns_with_dots_spaces_brackets_and_quotes(dist, read):
    reader = read(dist, "columns.html")
    assert lengths(reader.figure("odd.columns")) == [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4]
    assert lengths(reader.slide("odd.columns", "scale", 1)) == [1, 2, 3, 4, 5, 6, 7, 8]
    assert lengths(reader.figure("odd.shorthand")) == [1]
    assert texts(reader.figure("odd.shorthand"), "axis-title") == ["a.b"]


def test_categories_in_any_script_and_missing_values(dist, read):
    reader = read(dist, "kinds.html")
    cities = reader.slide("odd.cities", "scale", 1)
    assert lengths(cities) == [2, 3]
    assert {"Zürich", "القاهرة"} <= set(texts(cities, "axis-label"))
    assert lengths(reader.figure("odd.sizes")) == [4]
    line = reader.figure("odd.gap").locator(".chart .mark-line path").get_attribute("d")
    assert (line.count("M"), line.count("L")) == (2, 2)


def test_an_empty_table_draws_nothing_and_fills_again(dist, read):
    reader = read(dist, "empty.html")
    for position, expected in [(1, []), (0, [1, 2])]:
        listed = reader.slide("odd.listed", "rows", position)
        assert lengths(listed) == expected
        assert listed.locator(".readouts tbody tr").count() == len(expected)
        assert lengths(reader.figure("odd.framed")) == expected
    assert lengths(reader.figure("odd.never")) == []


def test_names_that_vega_uses_itself(dist, read):
    reader = read(dist, "reserved.html")
    figure = reader.figure("odd.reserved")
    size = figure.locator(".chart svg").bounding_box()
    assert lengths(figure) == [3, 4, 2]
    reader.slide("odd.reserved", "width", 1)
    assert lengths(reader.slide("odd.reserved", "datum", 1)) == [6, 7, 4]
    assert figure.locator(".chart svg").bounding_box()["width"] == size["width"] > 500
    assert lengths(reader.figure("odd.live")) == [7]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Europe/Berlin", "Pacific/Kiritimati"])
def test_dates_read_the_same_in_every_time_zone(dist, read, zone):
    reader = read(dist, "dates.html", timezone_id=zone)
    days, times = ["01 Jan 00:00", "31 Mar 00:00"], ["01 Jan 00:30", "31 Mar 23:30"]
    assert texts(reader.slide("odd.dates", "scale", 1), "mark") == 4 * days + 2 * times
    assert reader.value("odd.dates.first") == "2024-01-01"
    assert texts(reader.figure("odd.months"), "axis-label")[:2] == ["Jan", "Mar"]
    assert texts(reader.figure("odd.axis"), "axis-label") == ["01 Jan 00:00", "01 Feb 00:00", "01 Mar 00:00"]
