"""Markdown and templates, on sites without figures."""

import json
import re
from html import unescape

import pytest

from explorable.build import build


def built(site, files):
    build(site.write(files).root)
    return {path.relative_to(site.dist).as_posix(): path.read_text("utf-8") for path in site.dist.rglob("*.html")}


def article(site, text):
    return re.search("<article.*?>(.*)</article>", built(site, {"content/index.md": text})["index.html"], re.S)[
        1
    ].strip()


def words(html):
    return unescape(re.sub("<[^>]*>", "", html)).strip()


SYNTAX = ":::{explorable} no.such\n{value}`no.such.name` [a](set:no.such?a=1) $x^$ [^1]\n:::"


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{SYNTAX}\n```",
        f"~~~~text\n{SYNTAX}\n~~~~",
        "One\n\n    " + SYNTAX.replace("\n", "\n    "),
        f":::{{note}}\n```markdown\n{SYNTAX}\n```\n:::",
        "- ```\n  " + SYNTAX.replace("\n", "\n  ") + "\n  ```",
        ":::{note}\n- ```\n  " + SYNTAX.replace("\n", "\n  ") + "\n  ```\n:::",
        "> ```\n> " + SYNTAX.replace("\n", "\n> ") + "\n> ```",
    ],
)
def test_directive_syntax_in_a_code_block_is_left_alone(site, text):
    assert words(re.search("<code>(.*)</code>", article(site, text), re.S)[1]) == SYNTAX


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("``{value}`a.b.c` ``", "<p><code>{value}`a.b.c` </code></p>"),
        ("It costs $5 and then $10.", "<p>It costs $5 and then $10.</p>"),
        (r"\[^a] and \$$ stay", "<p>[^a] and $$ stay</p>"),
        ("{{ x }} {% y %} {a} 1 < 2", "<p>{{ x }} {% y %} {a} 1 &lt; 2</p>"),
        (
            "[a](https://example.org/a.md) [b](#top)",
            '<p><a href="https://example.org/a.md">a</a> <a href="#top">b</a></p>',
        ),
    ],
)
def test_what_only_looks_like_syntax(site, text, html):
    assert article(site, text) == html


def test_maths_becomes_mathml_and_keeps_its_underscores(site):
    html = article(site, "$a_1 * b_2 * c < d$\n\n$$\n\\frac{x}{y}\n$$")
    assert html.count("<msub>") == 2
    assert "<em>" not in html
    assert "<mo>&lt;</mo>" in html
    assert re.search('<math display="block">.*<mfrac>.*x.*y.*</mfrac>', html)


@pytest.mark.parametrize(
    "text",
    [
        "So\n$$\nx = 1\n$$\nholds.",
        "$$\n\\begin{aligned}\na &= 1 \\\\\nb &= 2\n\\end{aligned}\n$$",
        "$$\nx = 1\n+ 2\n- 3\n$$",
        "$$\na &= 1 \\\\\nb &= 2\n$$",
        "So $$ x = 1 $$ holds.",
        ":::{note}\n$$\nx = 1\n$$\n:::",
    ],
)
def test_displayed_maths_as_people_write_it(site, text):
    html = article(site, text)
    assert html.count('<math display="block">') == 1
    assert not {"$", "&", "\\"} & set(words(html))


def test_code_is_highlighted_in_the_languages_that_pygments_knows(site):
    html = article(site, "```python\ndef f(): '<b>'\n```\n\n```unheard-of\ndef <b>\n```")
    assert html.count('<span class="k">def</span>') == 1
    assert html.count("&lt;b&gt;") == 2


def test_links_and_images_across_folders_are_relative(site):
    pages = built(
        site,
        {
            "content/index.md": "[a](part%20one/été.md#größe) [b](<part one>) [c](demo.html)",
            "content/part one/index.md": "[a](../index.md) [b](/index.md) [c](..)",
            "content/part one/été.md": "## Größe\n\n![A *dot*](../art/a%20dot.svg)\n<img id=b src='../art/b.svg'>",
            "content/art/a dot.svg": "<svg/>",
            "content/art/b.svg": "<svg/>",
            "content/art/unused.svg": "<svg/>",
            "content/demo.html": "<p>As it is",
        },
    )
    link = r'<a href="([^"]*)">[abc]</a>'
    assert re.findall(link, pages["index.html"]) == [
        "part%20one/%C3%A9t%C3%A9.html#gr%C3%B6%C3%9Fe",
        "part%20one/index.html",
        "demo.html",
    ]
    assert re.findall(link, pages["part one/index.html"]) == 3 * ["../index.html"]
    assert '<img src="../art/a%20dot.svg" alt="A dot">' in pages["part one/été.html"]
    assert sorted(path.name for path in (site.dist / "art").iterdir()) == ["a dot.svg", "b.svg"]
    assert pages["demo.html"] == "<p>As it is"


def test_a_site_without_an_index_gets_a_list_of_its_pages_in_order(site):
    files = {f"content/{name}.md": f"<!-- draft -->\n\n# Page {name}\n\n[Home](./)" for name in ("10", "2", "last")}
    listing = built(site, files | {"explorable.toml": 'pages = ["last.md"]'})["index.html"]
    assert re.findall(r"Page \w+", listing.partition("<article")[2].partition("</article")[0]) == [
        "Page last",
        "Page 2",
        "Page 10",
    ]


def test_a_language_tag_may_be_in_any_case(site):
    pages = built(site, {"content/index.md": "# One", "explorable.toml": 'language = "AR-eg"'})
    assert '<html lang="ar-EG" dir="rtl">' in pages["index.html"]


def test_a_site_extends_the_theme(site):
    pages = built(
        site,
        {
            "content/index.md": "---\nauthor: A & B\n---\n# One",
            "content/wide.md": "---\ntemplate: wide.html\n---\nTwo",
            "templates/page.html": """
                {% extends "explorable/page.html" %}
                {% block footer %}By {{ page.meta.get("author", "nobody") }}{% endblock %}
            """,
            "templates/wide.html": '{% extends "page.html" %}{% block content %}<hr>{{ super() }}{% endblock %}',
            "templates/own.css": "h1 { color: teal }",
        },
    )
    assert "By A &amp; B" in pages["index.html"]
    assert "<hr><p>Two</p>" in pages["wide.html"]
    assert "By nobody" in pages["wide.html"]
    assert next(site.dist.glob("assets/*.css")).read_text("utf-8").endswith("h1 { color: teal }")


def test_what_a_fact_leaves_out_and_a_reference_from_inside_a_lock(site):
    module = """
        import explorable as ex

        guess = ex.slider([1, 2])

        @ex.step
        def facts():
            return {"simulated": False}

        first, second = ex.figure(facts), ex.figure(facts)
    """
    page = """
        :::{when} m.facts.simulated
        ## Invented
        :::{explorable} m.first
        :::
        :::

        :::{lock} m.guess
        Choose.

        ---

        See {ref}`m.second`.
        :::

        :::{explorable} m.second
        :::
    """
    html = built(site, {"content/m.py": module, "content/index.md": page})["index.html"]
    assert "Invented" not in html + (site.dist / "assets/search.json").read_text("utf-8")
    revealed = json.loads(next(site.dist.glob("assets/lock-*.json")).read_text("utf-8"))["html"]
    assert words(revealed) == "See Figure\xa01."


def test_an_included_file_is_converted_in_place_and_followed_when_it_changes(site):
    page = "# T\n\n:::{include} _shared.md\n:::\n\nAfter."
    for text in ("*Once*", "*Twice*"):
        site.write({"content/_shared.md": text})
        assert article(site, page).split() == [f"<p><em>{text.strip('*')}</em></p>", "<p>After.</p>"]
    site.write({"content/_shared.md": "Text\n[a](gone.md)\n\n:::{include} _shared.md\n:::"})
    message = site.mistakes()
    assert "content/_shared.md:2: there is no page 'gone.md'" in message
    assert "content/_shared.md:4: '_shared.md' includes itself" in message
