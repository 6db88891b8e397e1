"""Where Vega-Lite would silently draw nonsense and the meaning is not evident, the build says where and why."""

import pytest

from support.sites import Site

HEAD = """\
import altair as alt
import explorable as ex

k = ex.slider([0, 1, 2])
trees = ex.slider([10, 20, 50])
shuffled = ex.slider([3, 1, 2])
rate = ex.slider([0.1, 0.2])
model = ex.choice({"a": "b", "b": "a"})
kind = ex.choice(["Small", "Large"])

@ex.step
def data(k):
    return {
        "t": {"g": ["a", "b", "c"], "v": [3, [4, 0, 4][k], 90], "n": [1, 2, 3], "year": [2019, 2020, 2021],
              "day": ["01/02/2024", "02/02/2024", "03/02/2024"], "late": ["01/02/2024", "13/02/2024", "14/02/2024"],
              "epoch": [1700000000] * 3, "model": ["a", "b", "b"], "kind": ["s", "l", "l"]},
        "four": {"n": [1, 2, 3, 4]},
        "twice": {"k": [0, 0, 1], "n": [1, 2, 3]},
    }

t = alt.Chart(ex.table("t")).mark_point()
at = lambda table, control: alt.Chart(ex.table(table, at=control)).mark_point().encode(x="n:Q")
log = lambda column, **more: alt.Y(column).scale(type="log", **more)
"""
CASES = {
    't.encode(y=log("v:Q"))': "the log scale for y meets a value of zero or less at k=1",
    't.encode(y=log("v:Q", domain=[1, 100]))': "the log scale for y meets a value of zero or less at k=1",
    'ex.panel(t.encode(y=log("v:Q")), rescale="y")': "the log scale for y meets a value of zero or less at k=1",
    't.mark_bar().encode(x="g:N", y=log("n:Q"))': "a stack starts at zero\n    Pass stack=None",
    't.encode(x="g:Q")': "the point layer draws none of the rows of 't' at any setting",
    't.encode(x="g:T").mark_line()': "the line layer draws none of the rows of 't' at any setting",
    't.encode(x="n:Q") + t.transform_filter("datum.g == \'A\'").mark_rule().encode(x="n:Q")': "rule layer draws none",
    't.encode(x="n:Q").transform_filter("datum.v > 1000")': "the point layer draws none",
    't.encode(x=alt.X("g:N").scale(domain=["A", "B"]))': "the point layer draws none",
    't.encode(x="year:T").transform_filter("datum.year > 2019")': "from 2019 to 2021, and as dates numbers are milli",
    't.encode(x="epoch:T")': "If they are seconds since 1970",
    't.encode(x="day:T")': "'03/02/2024', in which the day may come before the month",
    't.encode(x="late:T")': "'14/02/2024', in which the day may come before the month",
    't.transform_calculate(z="datum.n.a.b").encode(x="z:Q")': "Cannot read properties of undefined",
    't.transform_calculate(z="k == 2 ? datum.n.a.b : 1").encode(x="z:Q")': "(at k=2)",
    't.transform_calculate(z="k == 2 ? datum.n.a.b : 1").encode(tooltip="z:Q")': "(at k=2)",
    't.mark_image().encode(url=alt.value("https://example.org/a.png"))': "would be loaded from another host",
    't.mark_image().encode(url="g:N")': "there is no file 'a' (at k=0)",
    't.mark_image().encode(url=alt.value("m.py"))': "never published",
    't.encode(href=alt.value("javascript:alert(1)"))': "a mark cannot link to 'javascript:alert(1)'",
    'alt.Chart("https://example.org/a.csv").mark_point()': "Save the file in content/ or data/",
    'alt.Chart(alt.topo_feature("world.json", "lands")).mark_geoshape()': "the chart loads 'world.json', and neither",
    'ex.panel(t.encode(x="n:Q", row="g:N"), pick=ex.pick(x=k))': "need a single plot",
    'at("t", shuffled)': "'shuffled' could count the rows of 't', or have one row for each of its values",
    'at("four", trees)': "the table 'four' has 4 rows at k=0, which does not fit the 3 values of 'trees'",
    'at("t", rate)': "the table 't' has 3 rows at k=0, which does not fit the 2 values of 'rate'",
    'at("t", model)': "could hold the control's values or its labels",
    'at("t", kind)': "the column 'kind' of 't' holds no value or label of the control 'kind'",
    'at("twice", k), alt="{twice.n}"': "'twice.n' is ambiguous: at k=0, several rows have k=0",
    'at("t", k) + at("t", trees), alt="{t.n}"': "the current row of 't' is ambiguous, since 'k' and 'trees' each",
}
ALLOWED = [
    't.encode(x="n:Q") + t.transform_filter("datum.v > 1000").mark_rule().encode(x="n:Q")',
    't.transform_filter("k == 2").encode(x="n:Q")',
    't.transform_filter("datum.v > 0").encode(y=log("v:Q"))',
    't.mark_bar().encode(x="g:N", y=log("n:Q").stack(None))',
    't.mark_boxplot().encode(x="n:Q")',
    'at("twice", k), alt="{twice.k}"',
]


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    """Each chart's own part of one build's report."""
    charts = [*CASES, *ALLOWED]
    figures = "".join(f"f{number} = ex.figure(data, chart={chart})\n" for number, chart in enumerate(charts))
    report = Site(tmp_path_factory.mktemp("refused")).write({"content/m.py": HEAD + figures}).mistakes()
    parts = report.split("content/m.py:")
    lines = enumerate(charts, HEAD.count("\n") + 1)
    return {chart: "".join(part for part in parts if part.startswith(f"{line}: ")) for line, chart in lines}


@pytest.mark.parametrize("chart", CASES)
def test_refused_at_its_line(messages, chart):
    assert CASES[chart] in messages[chart]


@pytest.mark.parametrize("chart", ALLOWED)
def test_its_neighbour_builds(messages, chart):
    assert messages[chart] == ""


def test_a_changed_map_or_a_lost_image_is_noticed(site):
    site.write({
        "content/a.csv": "x\n1\n",
        "content/a.png": b"\x89PNG",
        "content/m.py": """
            import altair as alt
            import explorable as ex

            fig = ex.figure(chart=alt.Chart("a.csv").mark_image().encode(x="x:N", url=alt.value("a.png")))
        """,
    }).build()  # fmt: skip
    site.write({"content/a.csv": "x\nchanged\n"}).build()
    assert ">changed<" in (site.dist / "embed/m.fig.html").read_text()
    (site.root / "content/a.png").unlink()
    assert "there is no file 'a.png'" in site.mistakes()
