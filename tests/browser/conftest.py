import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from explorable.config import THEME
from support.sites import Site

expect.set_options(timeout=15_000)  # a busy machine is slow, and a passing check never waits this long

SQUARES = {
    "explorable.toml": """
        title = "Squares"
        pages = ["index", "deep/words", "lab"]
        [labels]
        copied = "Got it"
    """,
    "templates/site.css": ":root { --link: #5b21b6; }",
    "templates/page.html": """
        {% extends "explorable/page.html" %}
        {% block footer %}<p>A footer for {{ page.title }}</p>{% endblock %}
    """,
    "content/shapes.py": """
        import altair as alt
        import numpy as np
        import explorable as ex

        side = ex.slider(range(1, 11), default=2, label="Side", unit=" m")
        stuff = ex.choice({"Paper, thin": 1, "Wood, quite thick": 2, "Stone, very thick indeed": 4}, label="Made of")

        @ex.step
        def measure(side, stuff):
            return {"area": side**2, "third": side / 3, "bars": {"name": ['a "b", c'], "mass": [side**2 * stuff]}}

        @ex.step
        def grain(side):  # large, so that each side has a chunk of its own
            return {"grain": {"size": np.random.default_rng(side).random(2000)}}

        bars = alt.Chart(ex.table("bars")).mark_bar().encode(x=alt.X("mass:Q").scale(domain=[0, 400]), y="name:N")
        square = ex.figure(measure, grain, chart=bars, alt="A side of {side} gives an area of {area}.")

        @ex.step
        def cube(side):
            return {"volume": side**3, "big": side == 10}

        hidden = ex.figure(cube, readouts=[ex.stat("Volume", "{volume}")], alt="A volume of {volume}.")
    """,
    "content/index.md": """
        # Squares

        :::{explorable} shapes.square
        A bar.
        :::

        The area is {value}`shapes.square.area`, and a third of the side is {value}`shapes.square.third:.2f`.

        :::{explorable} shapes.square
        The same again.
        :::
    """,
    "content/deep/words.md": """
        # Words alone

        A café table of {control}`shapes.side` covers {value}`shapes.square.area` square metres.
    """,
    "content/lab.md": """
        # Lab

        :::{explorable} shapes.square
        :::

        ::::{lock} shapes.side
        Choose a side.

        ---

        The password is xylophone.

        :::{explorable} shapes.hidden
        :::
        ::::
    """,
}


@pytest.fixture(scope="session")
def squares(tmp_path_factory):
    """A small site whose numbers can be worked out by hand."""
    return Site(tmp_path_factory.mktemp("squares")).write(SQUARES).build("--jobs", "1")


@pytest.fixture
def modules(read, tmp_path):
    """A blank page that can import the runtime's modules."""
    shutil.copytree(THEME / "runtime", tmp_path / "runtime")
    (tmp_path / "runtime/index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    return read(tmp_path / "runtime").page


@pytest.fixture(scope="session")
def kiln_site(tmp_path_factory):
    """A site with long pages, a lab and awkward tables, from the folder of that name. Copy it before an edit."""
    site = Site(shutil.copytree(Path(__file__).with_name("kiln"), tmp_path_factory.mktemp("kiln") / "site"))
    site.build("--jobs", "1")
    return site


@pytest.fixture
def kiln(kiln_site):
    return kiln_site.dist
