"""What plots, canvases, curves, markers, rules and labels draw, against places worked out by hand."""

import re

import pytest
from pytest import approx

import explorable as ex
from support.drawings import drawings, first_difference
from support.plain import PLOT_SIZE
from support.sites import Site

AWKWARD = """it's "x" + datum.y </text> {k}"""
MODULE = f"""
    import datetime as dt

    import altair as alt
    import explorable as ex

    k = ex.slider(range(5), default=1)
    level = ex.slider([2, 8])

    @ex.step
    def data(k) -> ex.Frame:
        steps = {{"k": range(5), "up": [1, 3, 5, 7, 9], "down": [9, 8, 7, 6, 2], "name": list("abcde")}}
        days = {{"day": [dt.date(2024, 1, day) for day in (1, 11)], "up": [0, 10]}}
        steps |= {{"x": [5, 9, 7, 1, 3], "y": [0, 2, 4, 6, 8], "same": [8] * 5}}
        # The helpers must not take this width and height for those of the plot.
        return {{"t": steps, "days": days, "twice": 2 * k, "width": 1, "height": 1000}}

    def figure(name, *layers):
        chart = ex.plot(*layers, x=ex.axis("k", "Across", (0, 10)), y=ex.axis("up", "Up", (0, 10)))
        ex.figure(data, chart=chart, name=name)

    rows = alt.Chart(ex.table("t"))
    x = alt.X("k:Q", title="Step").scale(domain=[-1, 4.3], nice=False).axis(values=[0, 2], grid=False)
    y = alt.Y("up:Q", title="Size").scale(type="log", domain=[1, 13], nice=False).axis(tickCount=3, format=".1f")
    by_hand = ex.figure(data, chart=alt.layer(
        rows.mark_line().encode(x, y),
        rows.mark_point().encode(x, alt.Y("down:Q", title="Size").scale(type="log", nice=False)),
        rows.mark_tick().encode(x, y=alt.value(7)),
        height=200,
    ))
    stated_once = ex.figure(data, chart=ex.plot(
        rows.mark_line(),
        alt.layer(rows.mark_point()).encode(y="down"),
        rows.mark_tick().encode(y=alt.value(7)),
        x=ex.axis("k", "Step", (-1, 4.3), ticks=[0, 2], grid=False),
        y=ex.axis("up", "Size", (1, 13), scale="log", ticks=3, format=".1f"),
        height=200,
    ))
    padded = ex.figure(data, chart=ex.plot(ex.marker("t"), ex.curve("t", y="y"), x=ex.axis("x", padding=20), y="up"))

    figure("whole", ex.curve("t", at=k, color="green"))
    figure("trail", ex.curve("t", x="x", y="y", upto=k))
    figure("named", ex.curve("t", y="up", label="Up", avoid="down"), ex.curve("t", y="down", label="Down", avoid="up"))
    figure("tied", ex.curve("t", y="y", label="Y", avoid="same"), ex.curve("t", y="same", label="Same", avoid="y"))
    figure(
        "markers",
        ex.marker(x="level", y="twice + 1", color="#123456"),
        ex.marker("t", y="datum.k + level", where="datum.k > 2"),
    )
    figure("rules", ex.rule(y="twice", label="Twice"), ex.rule(x="level", label="Level"), ex.curve("t"))
    figure("spokes", ex.rule("t", at=k, x=8, x2="x", y2=alt.expr("level")), ex.rule(x=1, y=2, x2=3, y2="level"))
    figure(
        "labels",
        ex.label(text={AWKWARD!r}, x="level", y=1, beside=6),
        ex.label("t", at=k, column="name", halo=True),
        ex.label(text=alt.expr("'Twice is ' + twice"), where="k == 4"),
    )
    mixed = ex.figure(data, chart=rows.mark_line().encode(x="k:Q", y="up:Q") + ex.rule(y="20 * twice"))
    dated = ex.figure(data, chart=ex.plot(ex.curve("days"), ex.rule(x=dt.date(2024, 1, 9)), x="day:T", y="up"))

    def square(**options):
        corners = [ex.marker(x=x, y=y, size=ex.pixels(0.5, squared=True)) for x, y in [(0, 0), (4, 2)]]
        return ex.canvas(*corners, ex.rule(x=0, y=1, x2=4, strokeWidth=ex.pixels(0.1)), x=(0, 4), height=300, **options)

    even = ex.figure(data, chart=square(y=(0, 2)))
    stretched = ex.figure(data, chart=square(y=(2, 0), stretch=True))
"""
# Each mark's items, as Vega placed them.
ITEMS = """(figure, kind) => [...figure.querySelectorAll(`.live .role-mark.mark-${kind} > :first-child`)]
  .flatMap((first) => first.__data__.mark.items)
  .map(({ x, y, x2, y2, text, align, dy, size, fill, stroke, strokeWidth }) =>
    ({ x, y, x2, y2, text, align, dy, size, fill, stroke, strokeWidth }))"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("helpers")).write({"content/m.py": MODULE}).build("--jobs", "1")


class Shown:
    """One figure in a browser. Places are on axes that run from 0 to 10."""

    def __init__(self, reader, name):
        self.reader, self.id = reader, f"m.{name}"

    def slide(self, **positions):
        for control, position in positions.items():
            self.reader.slide(self.id, control, position)

    @property
    def size(self):
        return self.reader.figure(self.id).evaluate(PLOT_SIZE)

    def items(self, kind):
        return self.reader.figure(self.id).evaluate(ITEMS, kind)

    def places(self, kind, x="x", y="y"):
        width, height = self.size
        pixels = [(one[x], one[y]) for one in self.items(kind) if None not in (one[x], one[y])]
        return [(round(10 * across / width, 3), round(10 - 10 * down / height, 3)) for across, down in pixels]

    @property
    def drawing(self):
        return drawings(self.reader.figure(self.id))[0]


@pytest.fixture
def show(dist, read):
    return lambda name, **options: Shown(read(dist, f"embed/m.{name}.html", **options), name)


def test_a_plot_draws_what_its_axes_would_on_every_layer(show):
    assert first_difference(show("stated_once").drawing, show("by_hand").drawing) == ""


def test_an_axis_is_named_after_its_column_and_can_end_just_past_the_data(show):
    figure = show("padded")
    across = [one["x"] for one in figure.items("symbol")]
    assert (min(across), max(across)) == approx((20, figure.size[0] - 20))
    assert figure.drawing["titles"] == ["up", "x"]


def test_a_curve_is_whole_and_its_marker_follows_the_control(show):
    figure = show("whole")
    figure.slide(k=3)
    assert figure.places("line") == [(0, 1), (1, 3), (2, 5), (3, 7), (4, 9)]
    assert figure.places("symbol") == [(3, 7)]
    assert figure.items("line")[0]["stroke"] == figure.items("symbol")[0]["fill"] == ex.colors.green


def test_a_trail_keeps_the_order_of_its_rows_as_it_grows_and_shrinks(show):
    figure = show("trail")
    for k in (4, 1, 3):
        figure.slide(k=k)
        assert figure.places("line") == [(5, 0), (9, 2), (7, 4), (1, 6), (3, 8)][: k + 1]
        assert figure.places("symbol") == figure.places("line")[-1:]


def test_two_curves_are_named_at_their_ends_and_away_from_each_other(show):
    figure = show("named")
    assert [(one["text"], one["dy"] < 0) for one in figure.items("text")] == [("Up", True), ("Down", False)]
    assert figure.places("text") == [(4, 9), (4, 2)]


def test_curves_that_end_together_are_named_on_opposite_sides(show):
    assert sorted(one["dy"] < 0 for one in show("tied").items("text")) == [False, True]


def test_markers_sit_at_controls_scalars_and_expressions_of_a_row(show):
    figure = show("markers")
    assert figure.places("symbol") == [(2, 3), (3, 5), (4, 6)]
    assert [one["fill"] for one in figure.items("symbol")] == ["#123456", ex.colors.blue, ex.colors.blue]
    figure.slide(k=3, level=1)
    assert figure.places("symbol")[0] == (8, 7)


def test_rules_cross_the_plot_and_are_named_where_there_is_room(show):
    figure = show("rules")
    assert figure.places("rule") == [(10, 2), (2, 10)]
    assert figure.places("rule", "x2", "y") == [(0, 2)]
    assert figure.places("rule", "x", "y2") == [(2, 0)]
    assert [(one["text"], one["align"]) for one in figure.items("text")] == [("Twice", "left"), ("Level", "left")]
    figure.slide(k=3, level=1)
    assert figure.places("text") == [(0, 6), (8, 10)]
    assert figure.items("text")[1]["align"] == "right"


def test_a_rule_under_the_data_leaves_the_grid_alone(show):
    assert show("rules").drawing["ticks"] == show("whole").drawing["ticks"]


def test_a_rule_with_two_ends_joins_them(show):
    figure = show("spokes")
    assert figure.places("rule") == [(8, 3), (1, 2)]
    assert figure.places("rule", "x2", "y2") == [(9, 2), (3, 2)]


def test_labels_show_text_as_written_a_column_or_an_expression(show):
    figure = show("labels")
    assert [one["text"] for one in figure.items("text")] == [AWKWARD, "b", "b"]
    assert [one["stroke"] for one in figure.items("text")] == [None, ex.colors.paper, None]
    assert figure.items("text")[0]["align"] == "left"
    figure.slide(k=4, level=1)
    assert [one["text"] for one in figure.items("text")] == [AWKWARD, "e", "e", "Twice is 8"]
    assert figure.places("text") == [(8, 1), (4, 9), (4, 9), (5, 5)]
    assert figure.items("text")[0]["align"] == "right"


def test_a_rule_layers_with_plain_altair_and_the_axis_holds_all_its_values(show):
    figure = show("mixed")
    assert figure.places("rule") == [(10, 10 * 40 / 160)]


def test_a_rule_can_be_at_a_date(show):
    assert show("dated").places("rule") == [(8, 10)]


@pytest.mark.parametrize("width", [1280, 360])
def test_a_canvas_shows_all_of_its_drawing_with_equal_units(show, width):
    figure = show("even", width=width)
    (start, end), (room_across, room_up) = figure.items("symbol"), figure.size
    unit = min(room_across / 4, room_up / 2)
    assert (end["x"] - start["x"], start["y"] - end["y"]) == approx((4 * unit, 2 * unit))
    assert (start["x"] + end["x"], start["y"] + end["y"]) == approx((room_across, room_up))
    assert (start["size"], figure.items("rule")[0]["strokeWidth"]) == approx(((0.5 * unit) ** 2, 0.1 * unit))
    assert figure.drawing["ticks"] == figure.drawing["titles"] == []


def test_a_stretched_canvas_fills_its_panel_and_may_run_downwards(show):
    assert show("stretched").places("symbol") == [(0, 10), (10, 0)]


def test_a_plot_leaves_its_layers_as_they_were():
    layers = ex.curve("t", y="up:Q", label="Up") + ex.rule(y=3)
    before = layers.to_dict()
    ex.plot(layers, x="k", y=ex.axis("up", "Up", (0, 1)))
    assert layers.to_dict() == before


CONTROL = ex.slider([1, 2])
MISTAKES = {
    "takes the name of a control": lambda: ex.rule(y=CONTROL),
    "a table, not a control": lambda: ex.rule(CONTROL),
    "needs x= or y=": lambda: ex.rule(),
    "only a rule across the whole plot": lambda: ex.rule(x=1, y=1, x2=2, label="No"),
    "give its name first": lambda: ex.marker(x=1, at=CONTROL),
    "only one of upto= and at=": lambda: ex.curve("t", at=CONTROL, upto=CONTROL),
    "needs y= to name a column": lambda: ex.curve("t", label="Up"),
    "either text= or column=": lambda: ex.label("Hello"),
    "beside= needs x=": lambda: ex.label("t", text="Hello", beside=4),
    "at least one layer": lambda: ex.plot(x="k"),
    "takes Altair layers, not a list": lambda: ex.plot([ex.curve("t")]),
    "a range such as (0, 10)": lambda: ex.canvas(ex.curve("t"), x=10, y=(0, 1)),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named(cause):
    with pytest.raises(ex.SiteError, match=re.escape(cause)):
        MISTAKES[cause]()
