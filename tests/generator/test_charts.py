"""Scales hold still, whatever Vega does to the data on the way to them."""

import json
import random
import re

import altair as alt
import numpy as np
import pytest

from explorable.charts.lettering import shortened
from explorable.frames.orders import agrees, merge_orders
from support.sites import Site

MODULE = """
import altair as alt
import numpy as np

import explorable as ex

k = ex.slider(range(1, 6))
cut = ex.slider([1, 2, 3])


@ex.step
def data(k):
    return {
        "t": {"g": ["a", "a", "b"], "part": ["p", "q", f"r{k}"], "v": [k, 6 - k if k != 3 else 5, -k]},
        "many": {"v": np.arange(10.0 * k)},
        "marks": {"month": ["Feb", "Mar"] if k < 3 else ["Jan", "Feb", "Apr"], "v": [1] * (2 if k < 3 else 3)},
        "field": ex.Surface(np.full((2, 2), k + 0.5), x=(0, k), y=(0, 1)),
    }


t, many = alt.Chart(ex.table("t")), alt.Chart(ex.table("many"))
months = ["Jan", "Feb", "Mar", "Apr"]
plain = ex.figure(data, chart=t.mark_point().encode(x="g:N", y="v:Q", color="part:N"))
stacked = ex.figure(data, chart=t.mark_bar().encode(x="g:N", y="v:Q", color="part:N"))
binned = ex.figure(data, chart=many.mark_bar().encode(x=alt.X("v:Q").bin(maxbins=5), y="count()"))
computed = ex.figure(data, chart=t.transform_calculate(w="datum.v * cut").mark_point().encode(x="w:Q"))
column = ex.choice(["v"])
picked = ex.figure(data, chart=t.transform_calculate(w="datum[column]").mark_point().encode(x="w:Q"))
ordered = ex.figure(data, chart=alt.Chart(ex.table("marks")).mark_point().encode(x=alt.X("month:N", sort=months)))
free = ex.figure(data, chart=ex.panel(t.mark_point().encode(x="v:Q", y="v:Q"), rescale="y"))
fixed = ex.figure(data, chart=t.mark_point().encode(x=alt.X("v:Q").scale(domain=[0, 2])))
painted = ex.figure(data, chart=ex.heatmap("field"))
faceted = ex.figure(data, chart=t.mark_point().encode(x="v:Q", row="g:N"))
joined = ex.figure(data, chart=t.mark_point().encode(x="v:Q") | many.mark_tick().encode(x="v:Q"))
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("charts")).write({"content/m.py": MODULE}).build()


def panel(dist, name):
    (path,) = dist.glob(f"assets/m.{name}-*.json")
    return json.loads(path.read_text())["panels"][0]


def domains(dist, name):
    return {scale["name"]: scale["domain"] for scale in panel(dist, name)["vega"]["scales"]}


def test_domains_are_the_union_over_all_frames(dist):
    assert domains(dist, "plain") == {"x": ["a", "b"], "y": [-5, 5], "color": ["p", "q", "r1", "r2", "r3", "r4", "r5"]}
    assert domains(dist, "stacked")["y"] == [-5, 3 + 5]
    assert domains(dist, "computed")["x"] == [-15, 15]
    assert domains(dist, "picked")["x"] == [-5, 5]
    assert domains(dist, "faceted")["x"] == [-5, 5]
    assert domains(dist, "joined") == {"concat_0_x": [-5, 5], "concat_1_x": [0, 49]}
    assert domains(dist, "painted")["x"] == [0, 5]
    assert panel(dist, "painted")["sources"]["frame_0"]["domain"] == [1.5, 5.5]


def test_categories_keep_the_authors_order(dist):
    assert domains(dist, "ordered")["x"] == ["Jan", "Feb", "Mar", "Apr"]


def test_bins_are_the_same_in_every_frame(dist):
    transforms = [one for data in panel(dist, "binned")["vega"]["data"] for one in data.get("transform", ())]
    assert [one["extent"] for one in transforms if one["type"] == "bin"] == [[0, 49]]
    assert domains(dist, "binned")["y"][1] == np.histogram(np.arange(50), range(0, 51, 10))[0].max()


def test_the_author_can_free_a_scale_or_fix_one(dist):
    assert domains(dist, "free")["x"] == [-5, 5]
    assert "data" in domains(dist, "free")["y"]
    assert domains(dist, "fixed")["x"] == [0, 2]
    clipped = {
        name: bool(re.search("clip-path", (dist / f"embed/m.{name}.html").read_text())) for name in ("fixed", "plain")
    }
    assert clipped == {"fixed": True, "plain": False}


def test_published_specs_are_valid_vega_lite(dist):
    import jsonschema

    validator = jsonschema.Draft7Validator(alt.vegalite.v6.schema.core.load_schema())
    paths = list(dist.glob("figures/*/chart.vl.json"))
    assert len(paths) == 11
    for path in paths:
        validator.validate(json.loads(path.read_text()))


def test_a_table_or_column_that_some_frame_lacks_fails_the_build(site):
    site.write({"content/m.py": """
        import altair as alt
        import explorable as ex

        k = ex.slider(range(4))

        @ex.step
        def data(k):
            return {"t": {"v": [k], **({} if k == 2 else {"w": [1]})}} | ({"u": {"v": [1]}} if k else {})

        column = ex.figure(data, chart=alt.Chart(ex.table("t")).mark_point().encode(x="w:Q"))
        table = ex.figure(data, chart=alt.Chart(ex.table("u")).mark_point().encode(x="v:Q"))
        log = ex.figure(data, chart=alt.Chart(ex.table("t")).mark_point().encode(x=alt.X("v:Q").scale(type="log")))
    """})  # fmt: skip
    message = site.mistakes()
    assert "content/m.py:10: figure 'm.column': the table 't' has no column 'w' at k=2" in message
    assert "content/m.py:11: figure 'm.table': the frame at k=0 has no table 'u'" in message
    assert "meets a value of zero or less at k=0" in message


def test_vega_lites_own_features_work_in_the_trimmed_vega(site, read):
    site.write({"content/m.py": """
        import altair as alt
        import explorable as ex

        k = ex.slider([1, 2])

        @ex.step
        def data(k):
            return {"t": {"x": [1, 2, 3, 4], "y": [k, 3, 2, 5 * k], "g": list("aabb")}}

        t = alt.Chart(ex.table("t")).encode(x="x:Q", y="y:Q")
        near = alt.selection_point(on="pointerover", nearest=True, empty=False)
        size = alt.condition(near, alt.value(400), alt.value(20))
        fig = ex.figure(data, chart=[
            t.mark_point().encode(size=size).add_params(near).interactive(),
            t.transform_regression("x", "y").mark_line() + t.transform_loess("x", "y").mark_line(),
            t.mark_boxplot().encode(x="g:N"),
            t.transform_density("y").mark_area().encode(x="value:Q", y="density:Q"),
            alt.Chart(ex.table("t")).mark_arc().encode(theta="y:Q", color="g:N"),
        ])
    """}).build()  # fmt: skip
    figure = read(site.dist, "embed/m.fig.html").slide("m.fig", "k", 1)
    assert figure.locator("form").count() == 1
    assert all(panel.locator(".role-mark path").count() for panel in figure.locator(".panel").all())
    first = figure.locator(".panel").first
    small = first.locator(".mark-symbol path").first.get_attribute("d")
    first.hover()
    first.locator(f'.mark-symbol path:not([d="{small}"])').wait_for()


def test_past_the_limit_a_sample_is_held_and_the_scale_widens_for_the_rest(site, read):
    site.write({"content/m.py": """
        import altair as alt
        import explorable as ex

        k = ex.slider(range(30_000))
        odd = "k == 12346 ? 500 : k == 23456 ? datum.nothing.there : k % 100"
        spike = alt.Chart(alt.Data(values=[{}])).transform_calculate(v=odd)
        fig = ex.figure(chart=spike.mark_point().encode(x="v:Q"))
    """}).build()  # fmt: skip
    assert domains(site.dist, "fig")["x"]["fields"][0] == [0, 99]
    reader = read(site.dist, "embed/m.fig.html")
    for position, last in [(12346, 500), (3, 100)]:
        labels = reader.slide("m.fig", "k", position).locator(".role-axis-label text").all_text_contents()
        assert max(map(int, labels)) == last
    assert reader.slide("m.fig", "k", 23456).locator(".role-mark path").count() == 0


@pytest.mark.parametrize("seed", range(40))
def test_merged_orders_agree_with_their_parts(seed):
    rng = random.Random(seed)
    whole = rng.sample(range(20), 20)
    parts = [[one for one in whole if rng.random() < 0.4] for _ in range(3)]
    merged = merge_orders(parts)
    assert sorted(merged) == sorted({one for part in parts for one in part})
    assert agrees(merged, parts[:1])
    assert merge_orders([whole, *parts]) == merge_orders([parts[0], whole]) == whole


@pytest.mark.parametrize("seed", range(40))
def test_shortened_labels_stay_apart(seed):
    rng = random.Random(seed)
    words = ["Department", "of", "Agriculture", "Fisheries", "north", "south", "x" * 30, "1", "2"]
    labels = list({" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(30)})
    short = shortened(labels, 12, 130)
    assert len({short.get(label, label) for label in labels}) == len(labels)
