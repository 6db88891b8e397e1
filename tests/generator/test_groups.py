"""Folders that only group files. The oracle is the same site with no such folders."""

import pytest

from support.sites import Site, snapshot

GROUPS = {"explorable.toml": 'groups = ["part-*", "shared"]\npages = ["one", "part-2/two.md"]'}
FILES = {
    "index.md": "# Home\n\n[Two](two.md#more)",
    "part-1/one.md": """
        # One

        [Two](two.md), [deep](deep/three.md), [home](index.md) and [up](#one).

        :::{explorable} squares.area
        :::

        :::{literalinclude} squares.py
        :pyobject: measure
        :::
    """,
    "part-1/squares.py": """
        import altair as alt
        import explorable as ex
        from _units import METRE
        from sizes import side

        @ex.step
        def measure(side):
            return {"area": (side * METRE) ** 2, "links": {"page": ["two.md"], "x": [side]}}

        area = ex.figure(measure, chart=alt.Chart(ex.table("links")).mark_point().encode(x="x:Q", href="page:N"))
    """,
    "part-2/two.md": "# Two\n\n## More\n\n[One](/one.md)",
    "part-2/deep/three.md": "# Three\n\n[One](../one.md)",
    "shared/sizes.py": "import explorable as ex\n\nside = ex.slider([1, 2, 3])",
    "shared/_units.py": "METRE = 1",
}


def in_content(files):
    return {f"content/{path}": text for path, text in files.items()}


def test_a_grouped_site_is_the_flat_one_byte_for_byte_and_its_cache_follows_edits(site, tmp_path):
    ungrouped = {path.partition("/")[2] or path: text for path, text in FILES.items()}
    flat = Site(tmp_path / "flat").write(in_content(ungrouped) | {"explorable.toml": 'pages = ["one", "two"]'})
    site.write(in_content(FILES) | GROUPS)
    spawned = {"EXPLORABLE_START_METHOD": "spawn"}
    assert snapshot(site.build("--jobs", "2", env=spawned)) == snapshot(flat.build("--jobs", "1"))

    site.edit("content/shared/_units.py", "1", "10")
    site.build("--jobs", "1")
    assert site.show("squares.area", side=3)["area"] == 900


def test_links_images_and_includes_are_written_as_the_files_lie(site):
    one = "# One\n\n[Two](../part-2/two.md) ![A](a.png) ![B](../part-2/a.png)\n\n:::{include} ../shared/_note.md\n:::"
    files = {"part-1/one.md": one, "part-2/two.md": "# Two", "shared/_note.md": "[Noted](two.md#two)"}
    site.write(in_content(files | {"part-1/a.png": b"first", "part-2/a.png": b"second"}) | GROUPS).build()
    html = (site.dist / "one.html").read_text(encoding="utf-8")
    wanted = ['href="two.html">Two', 'src="part-1/a.png"', 'src="part-2/a.png"', 'href="two.html#two">Noted']
    assert [text for text in wanted if text not in html] == []
    assert (site.dist / "part-2/a.png").read_bytes() == b"second"
    assert site.run("export", "content/part-1/one.md", "-o", "one.html").returncode == 0


def test_a_folder_is_in_the_address_until_it_is_listed(site):
    site.write(in_content({"index.md": "[One](part/one.md)", "part/one.md": "# One"}))
    assert 'href="part/one.html">One</a></p>' in (site.build() / "index.html").read_text(encoding="utf-8")
    site.write({"explorable.toml": 'groups = ["part"]'})
    assert 'href="one.html">One</a></p>' in (site.build() / "index.html").read_text(encoding="utf-8")
    assert not (site.dist / "part/one.html").exists()


@pytest.fixture(scope="module")
def mistakes(tmp_path_factory):
    empty = ["one.md", "a/one.md", "a/_tools.py", "b/_tools.py", "b/sizes.py", "c/__init__.py"]
    files = in_content(dict.fromkeys(empty, "") | {"a/user.py": "import b.sizes"})
    files["explorable.toml"] = 'title = "T"\ngroups = ["?", "parts", "a/b"]'
    return Site(tmp_path_factory.mktemp("clashes")).write(files).mistakes()


@pytest.mark.parametrize(
    "message",
    [
        "content/one.md:1: content/a/one.md is the page 'one' already",
        "content/b/_tools.py:1: content/a/_tools.py is the module '_tools' already",
        "content/c/__init__.py:1: a group cannot be a package",
        "content/a/user.py:1: the module 'sizes' is imported as 'b.sizes'",
        "explorable.toml:2: content/ has no folder 'parts' to make a group of\n    Choose from: a, b, c.",
        "explorable.toml:2: 'a/b' cannot be a group",
    ],
)
def test_a_mistake_is_named(mistakes, message):
    assert message in mistakes
