"""What a control's values may be, and steps and figures used as plain Python."""

import datetime as dt
import re
from dataclasses import dataclass
from enum import Enum

import numpy as np
import pandas as pd
import polars as pl
import pytest

import explorable as ex
from support.sites import Site, snapshot


class Season(Enum):
    WET = 1
    DRY = 2


@dataclass(frozen=True)
class Town:
    name: str
    people: int


def echo_figure(values, **options):
    pick = ex.choice(values, **options)

    @ex.step
    def echo(pick):
        return {"seen": repr(pick)}

    return ex.figure(echo, controls=[pick])


@pytest.mark.parametrize(
    ("values", "spellings", "last_as_seen"),
    [
        (np.arange(3), ["0", "1", "2"], "2"),
        (np.linspace(0, 1, 11)[:4], ["0", "0.1", "0.2", "0.3"], "0.30000000000000004"),
        (np.float32([0.1, 0.2]), ["0.1", "0.2"], "0.2"),
        (np.logspace(-7, -6, 2), ["1e-07", "1e-06"], "1e-06"),
        (np.array([True, False]), ["true", "false"], "False"),
        (np.array(["a", "é b"]), ["a", "é b"], "'é b'"),
        (np.array(["2024-01-31"], dtype="datetime64[D]"), ["2024-01-31"], "datetime.date(2024, 1, 31)"),
        (pd.Series([5, 7], index=["a", "b"]), ["5", "7"], "7"),
        (pd.Series(["b", "a", "b"]).unique(), ["b", "a"], "'a'"),
        (pl.Series([0.5, 1.5]), ["0.5", "1.5"], "1.5"),
        ([3, float("inf"), None], ["3", "inf", "null"], "None"),
        ((n * n for n in range(3)), ["0", "1", "4"], "4"),
        ([(8,), (8, 8)], ["(8,)", "(8, 8)"], "(8, 8)"),
        ({"Few": 2, "No limit": None}, ["Few", "No limit"], "None"),
        ({"Flat": np.zeros(2), "Steep": np.ones(2)}, ["Flat", "Steep"], "array([1., 1.])"),
        ([np.sin, abs], ["sin", "abs"], "<built-in function abs>"),
        (Season, ["WET", "DRY"], "<Season.DRY: 2>"),
        ([Town("Ayr", 4), Town("Ely", 2)], ["Ayr", "Ely"], "Town(name='Ely', people=2)"),
        ([dt.date(2024, 2, 29)], ["2024-02-29"], "datetime.date(2024, 2, 29)"),
    ],
)
def test_each_value_has_a_spelling_and_reaches_the_step(values, spellings, last_as_seen):
    figure = echo_figure(values)
    assert figure.at(pick=spellings[-1]) == {"seen": last_as_seen}
    (control,) = figure.steps[0].controls
    assert [control.spec.spelling(index) for index in range(len(spellings))] == spellings
    assert figure.at(pick=control.values[-1]) == {"seen": last_as_seen}


@pytest.mark.parametrize(
    ("values", "default", "seen"),
    [
        (np.linspace(0, 1, 11), 0.3, "0.30000000000000004"),
        (range(5), np.int64(2), "2"),
        (range(5), 2.0, "2"),
        ([1, None], None, "None"),
        ({"Few": 2, "Many": 9}, "Many", "9"),
        ({"Few": 2, "Many": 9}, 9, "9"),
        ({"None": 0.0, "All": 1.0}, 1, "1.0"),
        ({"Low": 0.1, "High": 0.1 + 0.2}, 0.3, "0.30000000000000004"),
    ],
)
def test_a_default_is_found_however_it_is_written(values, default, seen):
    assert echo_figure(values, default=default).at() == {"seen": seen}


def test_a_step_is_a_plain_function():
    years = ex.slider(range(3))

    @ex.step
    def interest(rate, base=100):
        """What a year adds."""
        return rate * base

    @ex.step(over=years)
    def balances(years):
        yield from (2**year for year in years)

    assert (interest(0.5), interest(rate=2, base=3)) == (50, 6)
    assert list(balances([3, 10])) == [8, 1024]
    assert (interest.__name__, interest.__doc__) == ("interest", "What a year adds.")


def test_figures_from_one_function_keep_their_own_controls():
    small, large = echo_figure([1, 2]), echo_figure([10, 20], default=20)
    assert (small.at(), large.at()) == ({"seen": "1"}, {"seen": "20"})
    with pytest.raises(ex.SiteError, match="10, 20"):
        large.at(pick=1)


def test_figures_made_in_a_loop_in_a_numbered_module(site):
    module = """
        import explorable as ex

        base = ex.slider([2, 3])

        @ex.step
        def facts():
            return {"best": 3}

        for power in (2, 3):
            @ex.step
            def raised(base, power=power):
                return {"result": base**power}

            ex.figure(raised, name=f"power_{power}")
    """
    page = "{value}`1-a.power_2.result`, {value}`1-a.power_3.result` [b](set:1-a.power_2?base={1-a.facts.best})"
    html = (site.write({"content/1-a.py": module, "content/index.md": page}).build() / "index.html").read_text("utf-8")
    assert re.findall(r'data-value="1-a[^>]*>(\d+)', html) == ["4", "8"]
    assert 'href="?1-a.base=3"' in html


FILES = {
    "explorable.toml": 'title = "Café"\ndescription = """\nTwo\nlines"""\n',
    "data/prices.csv": "item,price\ntea,2\ncrème,3\n",
    "templates/page.html": '{% extends "explorable/page.html" %}\n{% block footer %}\nà bientôt\n{% endblock %}\n',
    "templates/own.css": "h1 {\n  color: teal;\n}\n",
    "content/menu.py": '''
        import csv

        import altair as alt
        import numpy as np

        import explorable as ex

        tip = ex.slider(np.linspace(0, 1, 11), default=0.1)
        cap = ex.choice([None, 4])
        drink = ex.choice({"Thé & co": "tea", "Café crème": "crème"})

        @ex.step
        def bill(tip, cap, drink):
            """Two
            lines."""
            with open("data/prices.csv", encoding="utf-8-sig") as file:
                prices = {row["item"]: int(row["price"]) for row in csv.DictReader(file)}
            total = min(prices[drink] * (1 + tip), cap or 99)
            return {"total": total, "rows": [{"total": total}]}

        plot = ex.figure(bill, chart=alt.Chart(ex.table("rows")).mark_bar().encode(x="total:Q"))
    ''',
    "content/à la carte/le menu.md": """
        ---
        kicker: Un
        ---
        # Le menu

        :::{explorable} menu.plot
        :hide: cap
        {value}`menu.plot.total:.2f` [more](<set:menu.plot?tip=0.7&drink=Café crème>) [less](set:menu.plot?cap=4)
        :::

        :::{literalinclude} ../menu.py
        :pyobject: bill
        :::

        $$
        x^2
        $$
    """,
}


@pytest.fixture(scope="module")
def cafe(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("cafe")).write(FILES)
    site.build()
    return site


def test_values_are_spelt_alike_in_show_links_and_urls(cafe, read):
    assert cafe.show("menu.plot", tip=0.3, cap="null", drink="Café crème")["total"] == pytest.approx(3.9)
    reader = read(cafe.dist, "à la carte/le menu.html?menu.tip=0.3&menu.drink=Thé %26 co")
    for link, total in [(None, "2.60"), ("more", "5.10"), ("less", "4.00")]:
        if link:
            reader.page.get_by_role("link", name=link, exact=True).click()
        reader.figure("menu.plot")
        assert reader.value("menu.plot.total") == total


def test_files_saved_on_windows_in_an_awkward_folder_build_the_same_bytes(cafe, tmp_path):
    saved = {name: b"\xef\xbb\xbf" + (cafe.root / name).read_bytes().replace(b"\n", b"\r\n") for name in FILES}
    assert snapshot(Site(tmp_path / "Zoë's [new] site #1").write(saved).build()) == snapshot(cafe.dist)
