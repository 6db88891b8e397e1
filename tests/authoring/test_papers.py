"""What a paper needs: maths everywhere, numbers, references, citations and a byline. Sites without figures."""

import json
import re
from html import unescape

import pytest

from explorable.build import build
from explorable.errors import SiteError
from explorable.pages import bodies, fonts
from explorable.pages.bibtex import BibFile
from explorable.pages.syntax import markdown
from explorable.tex.plain import plain_text
from support.sites import Site, snapshot

# Made up, to hold the awkward cases.
WORKS = r"""
    % Kept by someone@example.org
    @string{jt = "Journal of Tests"}
    @article{one, author = {M{\"u}ller, Jean-Paul and Ana de la Cruz}, title = {On {$\alpha$} \& 5% of <b>},
      journal = jt, volume = 3, number = 2, pages = {1-9}, year = 2020, month = June, doi = {https://doi.org/10.1/a\_b}}
    @book{late, author = {A. Zed and B. Young and others}, title = {Later?}, publisher = {Press}, year = 2020}
    @online{early, author = {A. Zed and C. Xu and D. Wu}, title = {Earlier}, date = {2020-05-01}, url = {javascript:x}}
    @misc{hidden, author = {{The Secret Society}}, title = {Xylophone}}
"""
FILES = {
    "explorable.toml": "bibliography = 'works.bib'\nurl = 'https://example.org/'\n[math]\n'\\R' = 'r'\n'\\S' = 's'",
    "content/works.bib": WORKS,
    "content/dot.svg": "<svg/>",
    "content/index.md": r"""
        ---
        author:
          - name: A <Team>
            affiliations: [Somewhere]
          - B Team
        date: 2024-03-01
        math:
          '\R': 'q'
        ---
        # Growth as $e^{rt}$

        Ahead: {eq}`b` \eqref{c} $\eqref{e}$ @eq-d {numref}`Fig. %s <fig-two>` @tbl-far {ref}`far` {ref}`so <far>`
        [](#fig-two) [-@fig-two] {numref}`far` {numref}`lst` @sec-own.

        ## The mean $\bar{x}$ {#sec-own}

        $$\R\S$$

        $$ a $$ (a)

        So
        \begin{align}
        b &= 1 \label{b} \\
        - x &= 2 \notag \\
        c &= 3 \tag{T} \label{c}
        \end{align}

        $$
        d
        $$ {#eq-d}

        ```{math}
        :label: e
        e
        ```

        ## Why $\frac{1}{2}$

        :::{note} About $\alpha$
        $\newcommand{\later}{z}$Now $\later$.
        :::

        ```{figure} dot.svg
        ---
        name: fig-one
        width: 50%
        ---
        A dot.
        ```

        (fig-two)=
        :::{figure} dot.svg
        Another.
        :::

        :::{code-block} python
        :name: lst
        :caption: With *style*
        :lineno-start: 9
        :emphasize-lines: 2
        a = '''
        <b>'''
        :::
    """,
    "content/deep/far.md": """
        ---
        title: Afar
        numbering:
          headings: true
        ---
        ## First

        (far)=
        ### Far $y$

        :::{table} Cells
        :name: tbl-far

        | a |
        |---|
        :::

        Back to {numref}`fig-one`.
    """,
    "content/citing.md": """
        {cite:t}`one` and {cite:p}`late, early`, [see @one, p. *3*; -@late] and @one [ch. 2], but not me@example.org,
        `@one`, \\@one or [@one](https://example.org).

        :::{predict}
        Which?

        - [ ] a

        ---

        [@hidden; @one]
        :::
    """,
}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("paper")).write(FILES)
    build(site.root)
    return lambda path: next(site.dist.glob(path)).read_text("utf-8")


def texts(pattern, html):
    return [" ".join(plain_text(found).split()) for found in re.findall(pattern, html, re.DOTALL)]


def links(html):
    paragraph = re.search("<p>(Ahead|Back).*?</p>", html, re.DOTALL)[0]
    return list(zip(re.findall('<a href="(.*?)"', paragraph), texts("<a .*?</a>", paragraph), strict=True))


def test_equations_are_numbered_as_latex_does(paper):
    displayed = texts('<math display="block">.*?</math>', paper("index.html"))
    assert displayed == ["qs", "a (1)", "b = 1 (2); −x = 2; c = 3 (T)", "d (3)", "e (4)"]


def test_references_lead_forwards_and_across_pages(paper):
    assert links(paper("index.html")) == [
        ("#b", "(2)"),
        ("#c", "(T)"),
        ("#e", "(4)"),
        ("#eq-d", "Equation (3)"),
        ("#fig-two", "Fig. 2"),
        ("deep/far.html#tbl-far", "Table 1"),
        ("deep/far.html#far", "Far y"),
        ("deep/far.html#far", "so"),
        ("#fig-two", "Figure 2"),
        ("#fig-two", "2"),
        ("deep/far.html#far", "Section 1.1"),
        ("#lst", "Listing 1"),
        ("#sec-own", "The mean x̄"),
    ]
    assert links(paper("deep/far.html")) == [("../index.html#fig-one", "Figure 1")]
    for address, _ in links(paper("index.html")):
        page, anchor = address.split("#")
        assert paper(page or "index.html").count(f' id="{anchor}"') == 1


def test_captions_and_numbered_lines(paper):
    html = paper("index.html")
    assert texts("<figcaption.*?</figcaption>", html) == [
        "Figure 1 A dot.",
        "Figure 2 Another.",
        "Listing 1 With style",
    ]
    assert '<img src="dot.svg" alt="A dot." width="50%">' in html
    assert re.findall(r'<(\w+) data-line="(.*?)"', html) == [("span", " 9"), ("mark", "10")]
    assert plain_text(re.search("<pre.*</pre>", html, re.DOTALL)[0]) == "a = '''\n<b>'''\n"


def test_maths_in_titles(paper):
    html = paper("index.html")
    assert "<title>Growth as e^(rt)</title>" in html
    for start in ('class="site-title"', 'href="#why-frac12"', 'href="#the-mean-barx"', 'class="kicker"'):
        assert re.search(f"{start}[^>]*>[^<]*<math>", html)
    assert "Now z." in json.loads(paper("assets/search.json"))[0][2][2][2]


def test_the_byline_and_its_metadata(paper):
    html = paper("index.html")
    assert texts('<div class="byline">.*?</div>', html) == ["A <Team> Somewhere B Team 1 March 2024"]
    assert re.findall('<meta name="citation_(.*?)" content="(.*?)">', html) == [
        ("title", "Growth as e^(rt)"),
        ("author", "A &lt;Team&gt;"),
        ("author_institution", "Somewhere"),
        ("author", "B Team"),
        ("publication_date", "2024/03/01"),
        ("fulltext_html_url", "https://example.org/index.html"),
    ]
    assert "citation_" not in paper("citing.html")


def test_citations_and_their_list(paper):
    html = paper("citing.html")
    assert texts('<article class="prose">(.*?)</p>', html) == [
        "Müller & de la Cruz (2020) and (Zed et al., 2020b; Zed et al., 2020a), (see Müller & de la Cruz, 2020, p. 3; "
        "2020b) and Müller & de la Cruz (2020, ch. 2), but not me@example.org, @one, @one or @one."
    ]
    assert texts('<li id="cite-.*?</li>', html) == [
        "Müller, J.-P., & de la Cruz, A. (2020). On α & 5% of <b>. Journal of Tests, 3(2), 1–9. doi:10.1/a_b",
        "Zed, A., Xu, C., & Wu, D. (2020a). Earlier. javascript:x",
        "Zed, A., Young, B., et al. (2020b). Later? Press.",
    ]
    assert 'href="https://doi.org/10.1/a_b"' in html
    assert 'href="javascript' not in html
    assert '<h2 id="references">References</h2>' in html


def test_a_work_cited_only_behind_a_lock_stays_there(paper):
    assert "Xylophone" not in paper("citing.html") + paper("assets/search.json")
    revealed = json.loads(paper("assets/predict-*.json"))["html"]
    assert texts("<li.*?</li>", revealed) == ["The Secret Society (n.d.). Xylophone."]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("@misc{a, title={A}}\n@misc{b,\n title={B}\n year=1}", 4, "not valid BibTeX"),
        ("@misc{a, title={A}}\n\n@misc{a, title={B}}", 3, "repeated"),
        ("@misc{a,\n journal = jt}", 2, "no @string jt"),
        ("\n@misc{a, title={\\apj}}", 2, "\\apj is unknown"),
    ],
)
def test_a_mistake_in_a_bibliography(text, line, cause):
    with pytest.raises(SiteError) as raised:
        BibFile(text, "a.bib").work("a")
    assert str(raised.value).startswith(f"a.bib:{line}: ")
    assert cause in str(raised.value)


def formulas(text, **dialect):
    tokens = [one for token in markdown(**dialect).parse(text) for one in [token, *(token.children or ())]]
    return [token.content.strip() for token in tokens if token.type.startswith("math")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Revenue ($M) and cost ($M), at ($/kg) or ($/t).", []),
        ("The fee is $5 (see `$HOME`), from $20,000 to $30,000.", []),
        ("Revenue ($M) grows at ($r$) for the $n$th time in $[0, 1)$ or $]0,1[$.", ["r", "n", "[0, 1)", "]0,1["]),
        (r"$\text{if $x$}$ and $\$5$", [r"\text{if $x$}", r"\$5"]),
        (r"\(a\) \[b\] $ c $", []),
        ("| a | b |\n|-|-|\n| $P(A|B)$ | $\\|w\\|$ |\n|$|x|$|y|\n| $a|b$ |", ["P(A|B)", r"\|w\|", "|x|", "a|b"]),
        ("| a | b |\n|-|-|\n|$M|$K|\n| $5 | 6$ |", []),
        ("- $$\n  a\n  $$\n1. \\begin{gather}b\\end{gather}", ["a", r"\begin{gather}b\end{gather}"]),
        ("So\n$$\n\\begin{align}a\\end{align}\n$$", [r"\begin{align}a\end{align}"]),
        ("> \\begin{gather}\n> a\n> \\end{gather}", ["\\begin{gather}\na\n\\end{gather}"]),
    ],
)
def test_where_maths_is_found(text, expected):
    assert formulas(text) == expected


def test_where_maths_is_found_in_a_notebook():
    text = "\\(a\\) \\\\(b\\\\) $ c $, $5 or $6 \\[d\\]\n\n\\[\ne\n- f\n\\]"
    assert formulas(text, jupyter=True) == ["a", "b", "c", "d", "e\n- f"]


def test_a_name_after_an_at_sign_is_text_without_a_bibliography(site):
    build(site.write({"content/index.md": "Ask @someone [or *maybe* @other]."}).root)
    assert "<p>Ask @someone [or <em>maybe</em> @other].</p>" in (site.dist / "index.html").read_text("utf-8")


def test_only_pages_with_maths_get_a_font(site):
    lock = ":::{predict}\nWhich?\n\n- [ ] a\n\n---\n\n$y$\n:::"
    build(site.write({"content/index.md": "`<math>x</math>` for $5"}).root)
    assert not (site.dist / "assets/extras").exists()
    build(site.write({"content/open.md": "$x$", "content/locked.md": lock}).root)
    has_font = {path.stem: "extras/maths" in path.read_text("utf-8") for path in site.dist.glob("*.html")}
    assert has_font == {"index": False, "404": False, "open": True, "locked": True}
    assert "SIL OPEN FONT LICENSE" in (site.dist / "assets/extras/maths-font-licence.txt").read_text("utf-8")


def test_an_edit_redoes_only_what_it_changes_and_equals_a_clean_build(site, monkeypatch, tmp_path):
    build(site.write(FILES).root)
    converted, cut = [], []
    plain_convert, plain_subset = bodies.convert, fonts.subset
    monkeypatch.setattr(bodies, "convert", lambda one: converted.append(one.page.path) or plain_convert(one))
    monkeypatch.setattr(fonts, "subset", lambda characters: cut.append(characters) or plain_subset(characters))
    edits = [
        ("content/deep/far.md", "Back", "Back", set(), 0),
        ("content/deep/far.md", "Back to", "Back, $\\oint$, to", {"deep/far.html"}, 1),
        ("content/deep/far.md", "## First", "## New\n\n## First", {"deep/far.html", "index.html"}, 0),
        ("content/works.bib", "Earlier", "Sooner", {"citing.html", "index.html"}, 0),
    ]
    for name, old, new, pages, subsets in edits:
        converted[:], cut[:] = [], []
        site.edit(name, old, new)
        build(site.root)
        assert (set(converted), len(cut)) == (pages, subsets)
    assert "Section 2.1" in unescape((site.dist / "index.html").read_text("utf-8")).replace("\xa0", " ")
    build(site.root, out=tmp_path / "clean", cached=False)
    assert snapshot(site.dist) == snapshot(tmp_path / "clean")


def test_each_page_gets_the_styles_that_its_maths_needs(site):
    needs = {"x'^2": None, r"\overline x": ".overline", r"\boxed x": "menclose", r"x \tag1": ".numbered"}
    pages = {f"content/{number}.md": f"$${tex}$$" for number, tex in enumerate(needs)}
    build(site.write(pages | {"content/4.md": '<p data-maths="∮">'}).root)
    for number, selector in enumerate([*needs.values(), "menclose"]):
        sheet = re.search(r'href="(assets/extras/maths-\w+\.css)"', (site.dist / f"{number}.html").read_text("utf-8"))
        css = (site.dist / sheet[1]).read_text("utf-8")
        assert selector in css if selector else ".prime" in css and "mtd" not in css
