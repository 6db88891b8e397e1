"""Words that agree with their numbers, and the labels that controls take from their names."""

import re

import pytest

from support.sites import Site

ORCHARD = {
    "content/orchard.py": """
        import altair as alt
        import explorable as ex

        trees = ex.slider(range(4), default=1, unit="# tree|# trees")
        rows = ex.choice([1, 2], format="# row|# rows")
        size = ex.slider([1, 2], unit=" |z|")

        @ex.step
        def grow(trees, rows, size):
            return {"apples": trees**7, "crop": {"kind": ["Cox"], "boxes": [trees]}}

        @ex.step
        def farm():
            return {"barns": 1}

        plot = ex.figure(
            grow,
            chart=alt.Chart(ex.table("crop")).mark_bar().encode(x="boxes:Q"),
            readouts=[
                ex.stat("Crop", "{apples:,d:# apple|# apples}"),
                ex.tabulate("crop", formats={"boxes": "# box|# boxes"}),
            ],
            alt="{trees:0=No tree stands|One tree stands|# trees stand} in {rows}.",
        )
    """,
    "content/index.md": r"""
        :::{explorable} orchard.plot
        There {value}`orchard.plot.trees:is|are` {value}`orchard.plot.trees` by {value}`orchard.farm.barns:# barn|#
        barns`.
        :::

        | Tried |
        |---|
        | {tried}`orchard.trees:# try\|# tries` |

        ::::{lock} orchard.trees
        Choose.

        ---

        You chose {value}`orchard.plot.trees:# tree|# trees`.
        ::::
    """,
}


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("orchard")).write(ORCHARD).build("--jobs", "1")


def wording(page):
    selectors = ('[data-control="orchard.trees"] .shown', ".stat [data-value]", ".readouts td")
    texts = [page.locator(selector).first.text_content() for selector in selectors]
    caption = re.search("There.*?barns?", page.locator("figcaption").text_content(), re.S)[0]
    return [*texts, caption, page.locator("figure [role=img]").first.get_attribute("aria-label")]


ONE = ["1 tree", "1 apple", "1 box", "There is 1 by 1 barn", "One tree stands in 1 row."]
THREE = ["3 trees", "2,187 apples", "3 boxes", "There are 3 by 1 barn", "3 trees stand in 1 row."]


def test_plurals_agree_without_javascript(orchard, read):
    page = read(orchard, java_script_enabled=False).page
    assert wording(page) == ONE
    assert page.locator(".segments span").all_text_contents() == ["1 row", "2 rows"]
    assert page.locator("[data-tried]").text_content() == "0 tries"


def test_plurals_follow_the_controls(orchard, read):
    reader = read(orchard)
    for trees, expected, tries in [(3, THREE, "1 try"), (1, ONE, "2 tries")]:
        reader.slide("orchard.plot", "trees", trees)
        assert wording(reader.page) == expected
        assert reader.page.locator("[data-tried]").text_content() == tries
    reader.page.get_by_role("button", name="Lock it in").click()
    reader.page.get_by_text("Locked at 1 tree.").wait_for()
    reader.page.get_by_text("You chose 1 tree.").wait_for()


def test_a_bar_in_a_plain_unit_is_kept(orchard, read):
    assert read(orchard).page.locator('[data-control="orchard.size"] .shown').text_content() == "1 |z|"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ('unit="# a|# b|# c"', "several forms for the number 1"),
        ('format="[4-2]=# a|# b"', "runs backwards"),
        ('format="Trees: #|Many: #"', "'Trees' cannot format"),
    ],
)
def test_a_faulty_plural_is_reported_with_its_line(site, option, cause):
    module = f"""
        import explorable as ex
        n = ex.slider([1, 2], {option})

        @ex.step
        def same(n):
            return {{"m": n}}

        shown = ex.figure(same, readouts=[ex.stat("M", "{{m}}")], alt="{{m}}")
    """
    report = site.write({"content/m.py": module, "content/index.md": "# Page"}).mistakes()
    assert "m.py:2" in report
    assert cause in report


def test_only_plain_words_get_a_capital_in_a_default_label(site):
    symbols = ["k", "N", "dt", "pH", "x0", "λ", "GDP", "mRNA"]
    labels = {name: name for name in symbols}
    labels |= {
        "depth": "Depth",
        "año": "Año",
        "max_pH": "Max pH",
        "n_trees": "n trees",
        "learning_rate": "Learning rate",
    }
    module = "import explorable as ex\n" + "".join(f"{name} = ex.slider([1])\n" for name in labels)
    module += f"@ex.step\ndef nothing({', '.join(labels)}):\n    return {{'one': 1}}\n"
    module += "shown = ex.figure(nothing, readouts=[ex.stat('One', '{one}')], alt='One.')\n"
    dist = site.write({"content/m.py": module, "content/index.md": ":::{explorable} m.shown\n:::"}).build()
    html = (dist / "index.html").read_text(encoding="utf-8")
    assert re.findall(r"<label for=[^>]*>([^<]*)</label>", html) == list(labels.values())
