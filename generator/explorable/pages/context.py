"""What is known and gathered while one page's Markdown is converted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from markupsafe import Markup

from explorable.config import Site
from explorable.digests import digest
from explorable.errors import Mistakes, Place, SiteError, suggest
from explorable.frames.catalog import FigureSpec, Json
from explorable.frames.scalars import decode_scalar
from explorable.frames.settings import ControlSpec
from explorable.pages.bibliography import Bibliography
from explorable.pages.figures import Figures
from explorable.pages.sources import PageSource
from explorable.pages.targets import Reference, Target, folded
from explorable.pages.templates import Templates
from explorable.tex.macros import Macros
from explorable.tex.plain import plain_text

if TYPE_CHECKING:  # not lazy, since a dataclass evaluates its annotations
    from markdown_it.token import Token

    from explorable.pages.bibtex import Work
    from explorable.pages.byline import Author, Date

Renderer = Callable[[Sequence["Token"], "Context"], str]
CONTENTS_MARK = "<!--\0contents-->"  # Markdown never lets a NUL through, so no page can write this by chance


@dataclass
class Body:
    """A converted page, before it is set into the site."""

    title: str = ""
    heading: Markup = field(default_factory=Markup)
    html: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    authors: list[Author] = field(default_factory=list)
    date: Date | None = None
    outline: list[tuple[int, str, str]] = field(default_factory=list)  # level, anchor, text
    anchors: set[str] = field(default_factory=set)
    links: list[tuple[Place, str, str]] = field(default_factory=list)  # to a page's path and an anchor in it
    sections: list[list[str]] = field(default_factory=lambda: [["", "", ""]])  # anchor, heading, text: for search
    figures: dict[str, bool] = field(default_factory=dict)  # all that it uses → whether outside any lock
    numbers: dict[str, int] = field(default_factory=dict)  # of the explorables that it shows
    counts: dict[str, int] = field(default_factory=dict)  # how many figures, tables and so on have a number
    section: list[int] = field(default_factory=list)  # the number of the last heading
    targets: dict[str, Target] = field(default_factory=dict)  # by label
    references: list[Reference] = field(default_factory=list)
    cited: dict[str, Work] = field(default_factory=dict)
    first_figure: str = ""  # the first that is shown outside any lock
    first_chunks: list[str] = field(default_factory=list)  # its default frame, by path in dist/
    controls: set[str] = field(default_factory=set)
    valued_controls: set[str] = field(default_factory=set)  # those whose values, and not just labels, the text uses
    counted: set[str] = field(default_factory=set)  # controls whose tried values a hint or a count needs
    facts: dict[str, Json] = field(default_factory=dict)
    fragments: dict[str, bytes] = field(default_factory=dict)  # what locks hold back, by path in dist/
    files: set[str] = field(default_factory=set)  # to copy, by path in content/
    depends: dict[str, str] = field(default_factory=dict)  # other files that were read → digest
    packages: set[str] = field(default_factory=set)  # the first parts of its references to Python
    stills: set[str] = field(default_factory=set)  # the figures of which it shows only posters
    has_code_cells: bool = False


class AlreadyReported(SiteError):
    """The page refers to something whose own mistake is in the report."""


class Context:
    def __init__(
        self, site: Site, page: PageSource, figures: Figures, templates: Templates, renderer: Renderer
    ) -> None:
        """`renderer` is convert.py's, whose rules call back into the context."""
        self._renderer = renderer
        self.site, self.page, self.figures, self.templates = site, page, figures, templates
        self.catalog = figures.catalog
        self.body = Body()
        self.mistakes = Mistakes()
        self.lines = page.text.split("\n")
        self.line = 0  # where the current block starts, from 0
        self.locks: list[str] = []  # the blocks that hold back what is being converted
        self.meta: dict[str, Any] = {}
        self.macros: Macros = {}
        self.known: Mapping[str, Target | None] = {}  # what its references were found to mean, in an earlier round
        self.site_bibliography: list[Path] = []
        self.bibliography = Bibliography([], site.root, self.read)
        self.citing: list[set[str]] = [set()]  # the keys cited in the open, then in each lock that is being converted
        self.including: list[str] = []  # the files that the current one was reached through
        self.broken = False
        self._searchable = True

    def place(self, text: str = "") -> Place:
        """The line, from the current block on, that holds this text."""
        needle = text.partition("\n")[0]
        line = next((n for n in range(self.line, len(self.lines)) if needle in self.lines[n]), self.line)
        return Place(self.page.file, line + 1)

    @contextmanager
    def reporting(self, text: str = "") -> Iterator[None]:
        line = self.line
        try:
            yield
        except SiteError as error:
            self.line, self.broken = line, True
            with self.mistakes.at(self.place(text)):
                raise error from None

    @property
    def searchable(self) -> bool:
        return self._searchable and not self.locks

    def add_to_search(self, html: str) -> None:
        if self.searchable:
            self.body.sections[-1][2] += normalize("NFC", plain_text(html).replace("\n", " ")) + " "

    @contextmanager
    def unsearchable(self, applies: bool = True) -> Iterator[None]:
        """For text that would mislead, or give an answer away, if a search quoted it alone."""
        before = self._searchable
        self._searchable = before and not applies
        try:
            yield
        finally:
            self._searchable = before

    def render(self, tokens: Sequence[Token]) -> Markup:
        return Markup(self._renderer(tokens, self))

    def render_line(self, text: str) -> Markup:
        """Markdown that the parser has passed over, such as a caption in a directive's first line."""
        from markdown_it.token import Token

        return self.render([Token("line", "", 0, content=text)])

    def rehearse(self, tokens: Sequence[Token]) -> None:
        """Find the mistakes in text that the page leaves out, without letting it into the outline or the search."""
        before = self.body, self.citing, self.macros
        self.body, self.citing, self.macros = Body(), [set()], dict(self.macros)
        self.render(tokens)
        links = [link for link in self.body.links if link[1] != self.page.path]
        packages = self.body.packages
        self.body, self.citing, self.macros = before
        self.body.packages |= packages
        self.body.links += links

    def block(self, macro: str, **arguments: Any) -> Markup:
        return self.templates.macro(macro)(**arguments)

    def anchor(self, wanted: str) -> str:
        names = (wanted if number == 1 else f"{wanted}-{number}" for number in range(1, len(self.body.anchors) + 2))
        name = next(name for name in names if name not in self.body.anchors)
        self.body.anchors.add(name)
        return name

    def marker(self, label: str) -> Markup:
        """A second address for what follows it."""
        return Markup('<span id="{}"></span>').format(self.anchor("-".join(label.split())))

    def count(self, kind: str) -> int:
        """The number of the next figure, table, listing or equation."""
        self.body.counts[kind] = self.body.counts.get(kind, 0) + 1
        return self.body.counts[kind]

    def label(
        self,
        labels: Sequence[str],
        kind: str,
        number: str,
        title: str = "",
        shows_number: bool = True,
        anchor: str = "",
    ) -> str:
        """Let references find something by these labels. Returns its anchor, which is the first unless it has one."""
        anchor = anchor or self.anchor("-".join(labels[0].split()))
        for label in labels:
            earlier = self.body.targets.get(folded(label))
            if earlier and not earlier.is_local and earlier.anchor != anchor:
                self.mistakes.add(self.place(label), f"the label '{label}' is given twice on this page")
            self.body.targets[folded(label)] = Target(self.page.path, anchor, kind, number, str(title), shows_number)
        return anchor

    def target(self, label: str, is_required: bool = True) -> Target | None:
        """None may only mean that it comes later, or on another page. The page is then converted again."""
        found = self.known.get(label, self.body.targets.get(folded(label.removeprefix("#"))))
        self.body.references.append(Reference(self.place(label), label, found, is_required))
        return found

    def read(self, path: Path) -> bytes:
        data = path.read_bytes()
        self.body.depends[str(path)] = digest(data)
        return data

    def figure(self, id: str) -> FigureSpec:
        self.look_up(id)
        if not id:
            raise SiteError("this needs a figure, written module.figure", suggest(id, self.catalog.figures))
        if id not in self.catalog.figures:
            raise SiteError(f"there is no figure '{id}'", suggest(id, self.catalog.figures))
        self.body.figures[id] = self.body.figures.get(id, False) or not self.locks
        self.body.controls |= {control.id for control in self.catalog.figures[id].controls}
        return self.catalog.figures[id]

    def control(self, reference: str) -> ControlSpec:
        """`module.control`, or `module.figure.control`."""
        self.look_up(reference)
        owner = reference.rpartition(".")[0]
        known = self.catalog.controls | {
            f"{owner}.{c.name}": c for c in getattr(self.catalog.figures.get(owner), "controls", ())
        }
        if reference not in known:
            raise SiteError(f"there is no control '{reference}'", suggest(reference, known))
        control: ControlSpec | None = known[reference]
        while control:
            self.body.controls.add(control.id)
            control = self.catalog.controls.get(control.parent or "")
        return known[reference]

    def split(self, reference: str) -> tuple[str, str]:
        """A value's figure or step, and its name there."""
        self.look_up(reference)
        parts = reference.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            owner = ".".join(parts[:cut])
            if owner in self.catalog.figures or owner in self.catalog.facts:
                return owner, ".".join(parts[cut:])
            if owner in self.catalog.steps:
                raise SiteError(
                    f"the step '{owner}' has controls, so it has no single value", "Cite a figure that lists it."
                )
        owner = reference.rpartition(".")[0]
        hint = suggest(owner, [*self.catalog.figures, *self.catalog.facts])
        raise SiteError(
            f"there is no figure or step '{owner or reference}'",
            hint if owner.count(".") else "Write module.figure.name.",
        )

    def fact(self, step: str, name: str) -> Any:
        scalars = self.catalog.facts[step]
        if name not in scalars:
            raise SiteError(f"the step '{step}' returns no scalar '{name}'", suggest(name, scalars))
        self.body.facts.setdefault(step, {})[name] = scalars[name]
        return decode_scalar(scalars[name])

    def look_up(self, reference: str) -> None:
        self.body.packages.add(reference.partition(".")[0])
        if self.catalog.is_broken(reference):
            raise AlreadyReported
