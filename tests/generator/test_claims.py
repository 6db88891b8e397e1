"""A claim that held is tested again whenever it might no longer hold, and not after an edit to a figure's looks."""

import pytest

pytestmark = pytest.mark.slow

FILES = {
    "data/frames.txt": "1",
    "data/claim.txt": "1",
    "content/index.md": ":::{explorable} m.fig\n:::",
    "content/helper.py": "def twice(x):\n    return 2 * x\n",
    "content/m.py": """
        import sys
        import explorable as ex
        from helper import twice
        LIMIT = 1
        k = ex.slider([1, 2])

        @ex.step
        def s(k):
            return {"v": k * int(open("data/frames.txt").read())}

        fig = ex.figure(s, alt="First", readouts=[ex.stat("Value", "{v}")])

        @ex.claim
        def holds():
            print("TESTED", file=sys.stderr)
            assert twice(fig.at()["v"]) == 2 * LIMIT == 2 * int(open("data/claim.txt").read())
    """,
    "content/worded.py": """
        import explorable as ex
        import m

        @ex.claim
        def is_worded():
            assert "Wrong" not in m.fig.alt
    """,
}
BREAKS = [
    ("data/frames.txt", "1", "2"),
    ("data/claim.txt", "1", "2"),
    ("content/helper.py", "2 * x", "3 * x"),
    ("content/m.py", "LIMIT = 1", "LIMIT = 2"),
    ("content/m.py", "[1, 2]", "[2, 3]"),
    ("content/m.py", "Second", "Wrong"),
]


def test_claims_are_tested_again_only_if_their_grounds_change(site):
    site.write(FILES)
    assert "TESTED" in site.run("build").stderr
    site.edit("content/m.py", "First", "Second")
    built = site.run("build")
    assert "2 claims upheld" in built.stdout and "TESTED" not in built.stderr
    for file, old, new in BREAKS:
        site.edit(file, old, new)
        assert "does not hold" in site.mistakes(), (file, new)
        site.edit(file, new, old)
        site.build()
