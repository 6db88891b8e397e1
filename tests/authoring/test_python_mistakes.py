"""One site with a mistake in each module, built once: all are reported, each at the line marked `# here`."""

import re
import textwrap

import pytest

from support.sites import Site

OPENING = """\
import altair as alt
import explorable as ex

size = ex.slider([1, 2, 3])

@ex.step
def squares(size):
    return {"area": size**2, "sides": {"length": [1, size], "count": [4, 4]}}

sides = alt.Chart(ex.table("sides")).mark_point()
"""

# module: (its code, then what the report must say)
CASES = {
    "argument": (
        """
        @ex.step  # here
        def double(szie):
            return {"twice": 2 * szie}
        """,
        "the argument 'szie' of the step 'double' names no control or step",
        "Did you mean 'size'?",
    ),
    "default": ("depth = ex.slider([1, 2, 4], default=3)  # here", "3, is not among its values", "1, 2, 4"),
    "empty": ("depth = ex.slider([])  # here", "the control 'depth' has no values"),
    "repeated": ("depth = ex.choice([1, 2, 2.0])  # here", "2 values that are spelt '2'"),
    "unordered": ("depth = ex.choice({'a', 'b'})  # here", "an ordered list of values"),
    "nameless": ("rule = ex.choice([lambda x: x])  # here", "has no name", "Pass a dict"),
    "option": ("depth = ex.slider([1], lable='Depth')  # here", "no option 'lable'", "Did you mean 'label'?"),
    "function": ("depth = ex.slidr([1])  # here", "slidr", "Did you mean 'slider'?"),
    "control_format": ("depth = ex.slider([1], format='.2q')  # here", "'.2q' cannot format 1", "such as .2f"),
    "syntax": ("depth = = 3  # here", "SyntaxError"),
    "cycle": (
        """
        @ex.step  # here
        def hen(egg):
            return {}

        @ex.step
        def egg(hen):
            return {}
        """,
        "hen → egg → hen",
    ),
    "loop": (
        """
        for power in (2, 3):
            @ex.step  # here
            def raised(size):
                return {"sum": sum(n**power for n in range(size))}

            ex.figure(raised, name=f"power_{power}")
        """,
        "would see the last value of 'power'",
        "power=power",
    ),
    "one_for_all": (
        """
        @ex.step(over=size)  # here
        def grown(size):
            return frozendict(a=1, b=2, c=3)

        plot = ex.figure(grown)
        """,
        "returned one value",
    ),
    "too_few": (
        """
        @ex.step(over=size)  # here
        def grown(size):
            yield {"height": 1}

        plot = ex.figure(grown)
        """,
        "grown",
        "1 result",
        "3 values",
    ),
    "ragged": (
        """
        @ex.step  # here
        def uneven(size):
            return {"rows": {"x": [1, 2], "y": [1] * size}}

        plot = ex.figure(uneven)
        """,
        "the columns of the table 'rows' differ in length: 'x' has 2, 'y' has 1",
        "size=1",
    ),
    "raises": (
        """
        @ex.step
        def ratio(size):
            return {"ratio": 1 / (size - 2)}  # here

        plot = ex.figure(ratio)
        """,
        "ZeroDivisionError",
        "size=2",
    ),
    "no_dict": (
        """
        @ex.step  # here
        def bare(size):
            return size

        plot = ex.figure(bare)
        """,
        "must return a dict or an output, not int",
    ),
    "one_name": (
        """
        @ex.step  # here
        def circles(size):
            return {"area": 3.14 * size**2}

        plot = ex.figure(squares, circles)
        """,
        "'area'",
        "squares",
        "circles",
    ),
    "control_name": (
        """
        @ex.step  # here
        def echo(size):
            return {"size": size}

        plot = ex.figure(echo)
        """,
        "'size'",
        "control",
    ),
    "no_step": ("plot = ex.figure(len)  # here", "is not one", "Put @ex.step on the function."),
    "unnamed_chart": ("plot = ex.figure(squares, sides)  # here", "a Chart is not one", "chart=chart"),
    "unnamed_data": (
        "dots = alt.Chart(ex.table([{'x': 1}]))  # here",
        "named in quotes",
        "Return the data from a step",
    ),
    "stat": ("tile = ex.stat('Area', squares)  # here", "in ex.stat(), 'template' must be text, not Step"),
    "table": (
        "plot = ex.figure(squares, chart=alt.Chart(ex.table('side')).mark_point())  # here",
        "no table 'side'",
        "Did you mean 'sides'?",
    ),
    "column": (
        "plot = ex.figure(squares, chart=sides.encode(x='lenght:Q'))  # here",
        "the table 'sides' has no column 'lenght'",
        "Did you mean 'length'?",
    ),
    "column_type": ("plot = ex.figure(squares, chart=sides.encode(x='length'))  # here", "type", "'length:Q'"),
    "expression": (
        "plot = ex.figure(squares, chart=sides.transform_filter('datum.length < sise'))  # here",
        "the chart uses 'sise'",
        "Did you mean 'size'?",
    ),
    "no_chart": ("plot = ex.figure(squares, chart='bars')  # here", "chart= takes an Altair chart"),
    "alt_name": ("plot = ex.figure(squares, alt='{aera}')  # here", "'aera'", "Did you mean 'area'?"),
    "alt_format": ("plot = ex.figure(squares, alt='{area:.1z}')  # here", "'.1z' cannot format"),
    "alt_brace": ("plot = ex.figure(squares, alt='{area')  # here", "not a valid format string", "Write {{"),
    "readout": (
        "plot = ex.figure(squares, readouts=[ex.tabulate('sides', formats={'cuont': 'd'})])  # here",
        "no column 'cuont'",
        "Did you mean 'count'?",
    ),
    "claim": (
        """
        plot = ex.figure(squares)

        @ex.claim
        def areas_are_small():
            assert plot.at(size=3)["area"] < 5  # here
        """,
        "areas_are_small",
    ),
    "claim_control": (
        """
        plot = ex.figure(squares)

        @ex.claim
        def has_an_area():
            assert plot.at(sizes=3)["area"]  # here
        """,
        "'sizes'",
        "Did you mean 'size'?",
    ),
}


def source(name):
    return OPENING + textwrap.dedent(CASES[name][0]) + "\n"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Each mistake's text, by its file and line."""
    site = Site(tmp_path_factory.mktemp("mistakes"))
    site.write({f"content/bad_{name}.py": source(name) for name in CASES})
    site.write(
        {
            "content/random.py": "",
            "content/numpy.py": "",
            "content/index.md": ":::{explorable} bad_column.plot\n:::\n\n{value}`bad_syntax.plot.area` [on](gone.md)",
            "explorable.toml": "titel = 'Squares'",
        }
    )
    printed = site.mistakes()
    assert not site.dist.exists()
    found = re.findall(r"^(\S+:\d+): (.*(?:\n    .*)*)", printed, re.MULTILINE)
    assert printed.endswith(f"\n{len(found)} mistakes.\n")
    return dict(found)


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_gets_its_line_cause_and_suggestion(report, name):
    line = source(name).partition("# here")[0].count("\n") + 1
    assert [place for place in report if f"/bad_{name}.py" in place] == [f"content/bad_{name}.py:{line}"]
    for words in CASES[name][1:]:
        assert words in report[f"content/bad_{name}.py:{line}"]


@pytest.mark.parametrize("library", ["random", "numpy"])
def test_a_module_may_not_shadow_a_library(report, library):
    assert f"would shadow the library '{library}'\n    Rename it" in report[f"content/{library}.py:1"]


def test_config_and_prose_are_in_the_same_report(report):
    assert "Did you mean 'title'?" in report["explorable.toml:1"]
    assert "there is no page 'gone.md'" in report["content/index.md:4"]


def test_a_page_is_not_blamed_for_a_broken_figure(report):
    assert len(report) == len(CASES) + 4
