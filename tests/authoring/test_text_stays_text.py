"""Text that looks like HTML, Jinja, Markdown or a format string, wherever an author or their data can put it."""

import json

import pytest

from support.sites import Site

ODD = """</script><b id=x>{{ x }}{% y %}<!--contents-->&amp;$&"'"""
MODULE = f"""
    import altair as alt

    import explorable as ex

    ODD = {ODD!r}
    turn = ex.slider([1, 2], label=ODD, unit=ODD)
    word = ex.choice({{ODD: 1, "plain": 2}}, label=ODD)

    @ex.step
    def facts():
        return {{"text": ODD}}

    @ex.step
    def words(turn, word):
        return {{"text": ODD * turn, "rows": {{"name": [ODD * turn], ODD: [word]}}}}

    plot = ex.figure(
        words,
        chart=alt.Chart(ex.table("rows"), title=ODD).mark_text().encode(text="name:N"),
        readouts=[ex.stat(ODD, "{{text}}"), ex.tabulate("rows", label=ODD), ex.text("text", label=ODD)],
        alt="{{text}}",
    )
"""
QUOTED = json.dumps(ODD)
PAGE = f"""
    ---
    title: {QUOTED}
    kicker: {QUOTED}
    description: {QUOTED}
    part: {QUOTED}
    picture: odd.plot
    ---

    :::{{explorable}} odd.plot
    {{value}}`odd.plot.text` {{value}}`odd.facts.text` {{value}}`odd.plot.word`
    :::

    :::{{note}} {ODD}
    Prose may hold {{{{ x }}}} and {{% y %}}.
    :::
"""
# selector: how many copies of the text it holds, where `turn` is the slider's value
PLACES = {
    "h1": lambda turn: 1,
    ".kicker": lambda turn: 1,
    ".standfirst": lambda turn: 1,
    ".site-title": lambda turn: 1,
    '[data-value="odd.facts.text"]': lambda turn: 1,
    '[data-value="odd.plot.word"]': lambda turn: 1,
    'figcaption [data-value="odd.plot.text"]': lambda turn: turn,
    ".chart .role-mark text": lambda turn: turn,
    ".chart .role-title text": lambda turn: 1,
    ".readouts .stat strong": lambda turn: turn,
    ".readouts tbody th": lambda turn: turn,
    ".readouts pre": lambda turn: turn,
    '[data-control="odd.turn"] label': lambda turn: 1,
    '[data-action="reset"]': lambda turn: 1,
}


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("text"))
    config = f"title = {QUOTED}\n[labels]\nreset = {QUOTED}\ndownload = {QUOTED}"
    index = "<!--contents-->\n\n:::{contents}\n:::"
    site.write({"content/odd.py": MODULE, "content/odd.md": PAGE, "content/index.md": index, "explorable.toml": config})
    site.build()
    return site


def assert_all_text(page, turn):
    found = {selector: page.locator(selector).first.text_content() for selector in PLACES}
    assert found == {selector: ODD * copies(turn) for selector, copies in PLACES.items()}
    assert page.title() == ODD
    assert page.locator(".chart").first.get_attribute("aria-label") == ODD * turn
    assert "Prose may hold {{ x }} and {% y %}." in page.locator("article").text_content()
    assert page.locator("b#x").count() == 0


def test_without_javascript(odd, read):
    assert_all_text(read(odd.dist, "odd.html", java_script_enabled=False).page, turn=1)


@pytest.mark.parametrize("offline", [False, True])
def test_after_a_control_moves(odd, read, offline):
    reader = read(odd.dist, "odd.html", offline=offline)
    figure = reader.slide("odd.plot", "turn", 1)
    figure.locator('[data-action="data"]').click()
    assert ODD in figure.locator(".data table").last.text_content()
    assert_all_text(reader.page, turn=2)


def test_in_an_export(odd, read):
    done = odd.run("export", "odd.md", "-o", "sent/odd.html")
    assert done.returncode == 0, done.stderr
    reader = read(odd.root / "sent", "odd.html", offline=True)
    reader.slide("odd.plot", "turn", 1)
    assert_all_text(reader.page, turn=2)


def test_in_cards_and_search_results(odd, read):
    page = read(odd.dist).page
    assert page.locator('article a[href="odd.html"]').count() == 1
    assert ODD in page.locator('article a[href="odd.html"]').text_content()
    page.click('[data-action="search"]')
    page.fill('input[type="search"]', "prose")
    assert ODD in page.locator("dialog li").first.text_content()
    assert page.locator("b#x").count() == 0
