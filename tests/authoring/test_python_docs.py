"""The examples of the Python pages, each pasted into a module of its own, do what the text beside them says."""

import ast
import inspect
import re

import pytest

import explorable as ex
from explorable.model.controls import Options
from support.drawings import drawings
from support.sites import REPOSITORY, Site

DOCS = REPOSITORY / "docs"
LISTING = re.compile(r'^```python title="([^"]+)"\n(.*?)^```$', re.MULTILINE | re.DOTALL)
INDEX = (DOCS / "python.md").read_text(encoding="utf-8")
TOPICS = "".join((DOCS / name).read_text(encoding="utf-8") for name in re.findall(r"\]\((\w+\.md)\) \|", INDEX))
IMPORTS = dict(LISTING.findall(INDEX))["imports"]
EXAMPLES = {path: f"{IMPORTS}\n{code}" for path, code in LISTING.findall(TOPICS)}
PAGE = "{value}`coins.odds.ten_heads:,`"


@pytest.fixture(scope="module")
def pasted(tmp_path_factory):
    files = EXAMPLES | {"content/index.md": PAGE, "data/heights.txt": "1.6\n1.9"}
    site = Site(tmp_path_factory.mktemp("examples")).write(files)
    site.build("--jobs", "1")
    return site


def run(name):
    """An example's variables, as in a notebook."""
    variables = {"__name__": name}
    exec(EXAMPLES[f"content/{name}.py"], variables)
    return variables


def test_no_two_examples_share_a_file():
    assert len(EXAMPLES) == len(LISTING.findall(TOPICS))


def test_every_public_name_and_option_is_in_an_example():
    calls = [node for code in EXAMPLES.values() for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    used = {(ast.unparse(call.func), word.arg) for call in calls for word in call.keywords}
    missing = [name for name in ex.__all__ if f"ex.{name}" not in TOPICS]
    missing += [option for option in Options.__annotations__ if option not in {word for _, word in used}]
    for name in (name for name in ex.__all__ if inspect.isfunction(getattr(ex, name))):
        parameters = inspect.signature(getattr(ex, name)).parameters.values()
        options = {one.name for one in parameters if one.kind is one.KEYWORD_ONLY} - {"x_title", "y_title"}
        missing += [f"{name}({option}=)" for option in options if (f"ex.{name}", option) not in used]
    assert missing == []


@pytest.mark.parametrize(
    ("name", "setting", "expected"),
    [
        ("kinds", {"guests": 2, "meal": "Dinner", "wine": True}, {"total": 76}),
        ("options", {}, {"minutes": 30}),
        ("labelled", {"average": "Median"}, {"pay": 30}),
        ("dependent", {"travel": "Walk"}, {"hours": 6}),
        ("dependent", {"travel": "Cycle"}, {"hours": 2}),
        ("dependent", {"travel": "Drive", "speed": 30}, {"hours": 1}),
        ("chained", {"size": 100, "cut": 8}, {"share": 0.91}),
        ("simulated", {"day": 5}, {"lilies": 32}),
        ("dragging", {}, {"distance": 5}),
    ],
)
def test_a_frame(name, setting, expected):
    assert run(name)["fig"].at(**setting) == expected


def test_a_fact_is_printed(pasted):
    assert ">1,024<" in (pasted.dist / "index.html").read_text(encoding="utf-8")


def test_unseeded_noise_is_the_same_at_both_settings(pasted):
    assert pasted.show("noisy.fig", spread=2)["error"] == 2 * pasted.show("noisy.fig", spread=1)["error"]


def test_each_figure_of_a_loop_keeps_its_own_value(pasted):
    assert [pasted.show(f"looped.power_{power}", base=2)["result"] for power in (2, 3)] == [4, 8]


def test_bad_data_is_refused_at_its_line(site):
    site.write({"content/refusing.py": EXAMPLES["content/refusing.py"], "data/heights.txt": "1.6\n190"})
    assert re.search(r"data/heights.txt:2: .*nobody is 190 m tall\n +Give heights in metres", site.mistakes())


def test_only_the_rescaled_axis_follows_the_frame(pasted, read):
    reader = read(pasted.dist, "embed/rescaled.fig.html")
    for position, highest in enumerate([10, 100, 1000]):
        panels = drawings(reader.slide("rescaled.fig", "power", position))
        assert [max(int(label.replace(",", "")) for label in one["labels"]) for one in panels] == [1000, highest]


def test_a_dot_appears_for_each_value_tried(pasted, read):
    reader = read(pasted.dist, "embed/searching.fig.html")
    assert drawings(reader.figure("searching.fig"))[0]["marks"] == []
    reader.slide("searching.fig", "price", 2)
    assert len(drawings(reader.slide("searching.fig", "price", 6))[0]["marks"]) == 2


def test_a_control_named_width_means_the_control(pasted, read):
    figure = read(pasted.dist, "embed/shadowed.fig.html").figure("shadowed.fig")
    rule = figure.locator(".live .role-mark line")
    assert rule.evaluate("({ __data__: item }) => item.x / item.mark.group.width") == pytest.approx(2 / 6)


def test_links_between_the_docs_lead_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}

    broken = []
    for page in DOCS.glob("*.md"):
        prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
        for name, anchor in re.findall(r"\]\(([\w./-]+\.md)?#?([\w-]*)\)", prose):
            target = DOCS / name if name else page
            if not target.is_file() or anchor not in anchors(target):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
