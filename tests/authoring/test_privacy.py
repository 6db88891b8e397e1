import re

import pytest

from explorable.build import build
from explorable.errors import SiteError
from support.sites import snapshot

USES = {
    "link": {"content/index.md": "# T\n\n[here]({})"},
    "picture": {"content/index.md": "# T\n\n![]({})"},
    "raw HTML": {"content/index.md": '# T\n\n<a href="{}">here</a>'},
    "include": {"content/index.md": "# T\n\n:::{{include}} {}\n:::"},
    "literalinclude": {"content/index.md": "# T\n\n:::{{literalinclude}} {}\n:::"},
    "image": {"content/index.md": "# T", "explorable.toml": 'image = "{}"'},
}
SECRETS = ["content/.drafts/a.png", "content/.a.png", "data/a.png", "../a.png", ".env"]
LINKS = {"to-data.png": "../data/a.png", "out.png": "../../a.png", "env.png": "../.env", "folder": "../data"}


@pytest.mark.parametrize("use", USES)
def test_one_rule_keeps_private_files_from_every_use(site, use):
    site.write(dict.fromkeys(SECRETS, "PRIVATE") | {"content/open.png": "PUBLIC", "assets/shared.png": "PUBLIC"})
    for name, target in (LINKS | {"shared.png": "../assets/shared.png"}).items():
        (site.root / "content" / name).symlink_to(target)
    for path in [".drafts/a.png", ".a.png", "../data/a.png", "../../a.png", *list(LINKS)[:3], "folder/a.png"]:
        site.write({name: text.format(path) for name, text in USES[use].items()})
        with pytest.raises(SiteError, match=r"(index\.md:3|explorable\.toml:1): .* published"):
            build(site.root)
    for path in ("open.png", "shared.png"):
        site.write({name: text.format(path) for name, text in USES[use].items()})
        build(site.root)
        assert any(b"PUBLIC" in data for data in snapshot(site.dist).values())


def test_a_page_or_a_cached_picture_that_becomes_a_link_to_a_private_file_is_refused(site):
    site.write({"content/index.md": "# T\n\n![](a.png)", "content/a.png": "", "data/notes.md": "PRIVATE"})
    build(site.root)
    (site.root / "content/a.png").unlink()
    for name in ("a.png", "notes.md"):
        (site.root / "content" / name).symlink_to("../data/notes.md")
    with pytest.raises(SiteError) as refusal:
        build(site.root)
    assert str(refusal.value).count("leads to data/notes.md, in data/") == 2


def test_a_footnote_that_only_a_lock_cites_is_behind_that_lock(site):
    site.write({"content/index.md": """
        # T

        :::{predict}
        Which?[^asked]

        - [x] a
        - [ ] b

        ---

        It is a.[^answer][^both]
        :::

        Later.[^both]

        [^asked]: ASKED
        [^answer]: SECRET[^deeper]
        [^both]: BOTH
        [^deeper]: DEEPER
    """})  # fmt: skip
    build(site.root)
    files = snapshot(site.dist)
    (fragment,) = [name for name in files if name.startswith("assets/predict-")]
    for word in (b"SECRET", b"DEEPER"):
        assert {name for name, data in files.items() if word in data} == {fragment, f"offline/{fragment}.js"}
    assert b"BOTH" not in files[fragment]
    assert re.findall(rb'value="(\d)"><p>(\w+)', files["index.html"]) == [(b"1", b"ASKED"), (b"3", b"BOTH")]


def test_the_values_behind_labels_are_published_only_where_they_are_used(site):
    site.write({"content/m.py": """
        import altair as alt
        import explorable as ex

        path = ex.choice({"North": "/PRIVATE/north.csv", "South": "/PRIVATE/south.csv"})
        mystery = ex.slider({"A": 0.987654, "B": 0.5})
        column = ex.choice({"Height": "CHARTED"})
        rate = ex.slider({"slow": 0.111222, "fast": 0.333444})
        gain = ex.slider({"low": 0.555666, "high": 0.777888})

        @ex.step
        def s(path, mystery, rate, gain):
            return {"t": {"CHARTED": [len(path)]}}

        chart = alt.Chart(ex.table("t")).transform_calculate(v="datum[column]").mark_point().encode(x="v:Q")
        fig = ex.figure(s, chart=chart, alt="{path} at {rate:.1f}")
    """})  # fmt: skip
    site.write(
        {"content/index.md": "# T\n\n:::{explorable} m.fig\n:::\n\n{value}`m.fig.mystery` {value}`m.fig.gain:.1f`"}
    )
    files = snapshot(site.build())
    assert [name for name, data in files.items() if b"PRIVATE" in data or b"987654" in data] == []
    assert all(value in files["index.html"] for value in (b'"CHARTED"', b"0.333444", b"0.777888"))
    assert site.show("m.fig", path="South") == {"t": {"CHARTED": [18]}}
