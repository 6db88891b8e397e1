"""Works from a BibTeX file. pybtex reads the entries and names, and pylatexenc the LaTeX in their fields."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup
lazy from pybtex import errors
lazy from pybtex.database.input.bibtex import DuplicateField, Parser
lazy from pylatexenc.latex2text import LatexNodes2Text

from explorable.errors import Mistakes, Place, SiteError
from explorable.pages.byline import MONTHS
from explorable.tex.convert import to_mathml
from explorable.tex.macros import Macros, expand
from explorable.tex.tokens import joined, tokenise

_MATHS = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$")
# Commands of fields that pylatexenc would drop, with what they hold.
_PLAIN = r"""
\def\url#1{#1} \def\href#1#2{#2} \def\doi#1{#1} \def\texttt#1{#1} \def\textsf#1{#1} \def\mbox#1{#1} \def\noopsort#1{}
\def\textup#1{#1} \def\textnormal#1{#1} \def\textsuperscript#1{$^{\text{#1}}$} \def\textsubscript#1{$_{\text{#1}}$}
\def\ensuremath#1{$#1$} \def\mkbibemph#1{#1} \def\mkbibquote#1{``#1''} \def\enquote#1{``#1''}
\def\TeX{TeX} \def\LaTeX{LaTeX} \def\BibTeX{BibTeX} \def\relax{} \def\protect{} \def\/{} \def\slash{/}
\def\em{} \def\it{} \def\bf{} \def\rm{} \def\sc{} \def\tt{} \def\sf{} \def\sl{} \def\itshape{} \def\scshape{}
"""


@dataclass(frozen=True)
class Name:
    family: str
    given: str  # as initials


@dataclass(frozen=True)
class Work:
    key: str
    authors: list[Name]  # or else its editors
    has_more_authors: bool
    year: str
    title: Markup
    container: Markup  # the journal, book or proceedings that it is in
    details: list[Markup]
    doi: str
    url: str


class BibFile:
    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._text = re.sub(r"(?m)^[ \t]*%.*", "", text)
        self._data = self._parse()
        self.keys: list[str] = list(self._data.entries)
        self._macros: Macros = {}
        for definitions in (_PLAIN, self._data.preamble):
            expand(tokenise(definitions), self._macros, {})

    def __contains__(self, key: str) -> bool:
        return key in self._data.entries

    def _parse(self) -> Any:
        months = {spelling: name for name in MONTHS for spelling in (name, name[:3], name[:4])}
        with errors.capture() as problems:
            data = Parser(macros=months).parse_string(self._text)
        mistakes = Mistakes()
        for problem in problems:
            if not isinstance(problem, DuplicateField):  # BibTeX takes the first, and so does pybtex
                cause = str(problem.args[0])
                line = getattr(problem, "lineno", None) or self._place(cause.rpartition(" ")[2]).line
                kind = "there is no @string " if "undefined" in getattr(problem, "error_type", "") else ""
                mistakes.add(Place(self._file, line), f"this is not valid BibTeX: {kind}{cause}")
        mistakes.raise_if_any()
        return data

    def _place(self, key: str) -> Place:
        starts = [found.start() for found in re.finditer(rf"@\w+\s*[{{(]\s*{re.escape(key)}\s*,", self._text)]
        return Place(self._file, self._text.count("\n", 0, starts[-1]) + 1 if starts else 1)

    def work(self, key: str) -> Work:
        entry = self._data.entries[key]
        try:
            return self._read(entry)
        except SiteError as error:
            (mistake,) = error.mistakes
            raise SiteError(f"in '{entry.key}', {mistake.cause}", mistake.hint, self._place(entry.key)) from None

    def _read(self, entry: Any) -> Work:
        fields = _lower_case(entry.fields)
        if parent := fields.get("crossref"):
            if parent not in self:
                raise SiteError(f"the crossref '{parent}' is not in the file")
            inherited = _lower_case(self._data.entries[parent].fields)
            fields = {"booktitle": inherited.get("title", "")} | inherited | fields

        def field(*names: str) -> Markup:
            return self._html(next((fields[name] for name in names if fields.get(name)), ""))

        people = entry.persons.get("author") or entry.persons.get("editor") or []
        named = [person for person in people if str(person) != "others"]
        if not (named or fields.get("title")):
            raise SiteError("there is neither an author nor a title")
        issue = field("number", "issue")
        volume = field("volume") + (Markup("({})").format(issue) if issue and "volume" in fields else issue)
        pages = self._html(re.sub(r"\s*-+\s*", "–", fields.get("pages", "")))
        thesis = {"phdthesis": "PhD thesis", "mastersthesis": "Master’s thesis"}.get(entry.type, "")
        source = field("publisher", "school", "institution", "organization", "howpublished")
        is_arxiv = "arxiv" in (fields.get("archiveprefix") or fields.get("eprinttype", "")).lower()
        eprint = f"https://arxiv.org/abs/{fields['eprint']}" if is_arxiv and "eprint" in fields else ""
        container = field("journal", "journaltitle", "booktitle")
        details = [volume, pages, field("type") or Markup(thesis), Markup() if entry.type == "article" else source]
        return Work(
            key=entry.key,
            authors=[self._name(person) for person in named],
            has_more_authors=len(named) < len(people),
            year=field("year").striptags() or fields.get("date", "")[:4],
            title=field("title"),
            container=container,
            details=[detail for detail in [*details, field("note")] if detail],
            doi=re.sub(r"(?i)^(https?://(dx\.)?doi\.org/|doi:\s*)", "", _verbatim(fields.get("doi", ""))),
            url=_verbatim(fields.get("url", "")) or eprint,
        )

    def _name(self, person: Any) -> Name:
        def words(*parts: str) -> str:
            return self._html(" ".join(parts)).striptags()

        given = words(*person.first_names, *person.middle_names)
        starts = re.findall(r"(-?)(\w)[^\s.-]*", given)
        has_capitals = given.lower() != given.upper()  # Chinese, for one, has no initials
        initials = "".join(f"{hyphen or ' '}{letter}." for hyphen, letter in starts).strip() if has_capitals else given
        lineage = words(*person.lineage_names)
        return Name(words(*person.prelast_names, *person.last_names), ", ".join(filter(None, [initials, lineage])))

    def _html(self, latex: str) -> Markup:
        latex = re.sub(r"\\url\{([^{}]*)\}", lambda url: url[1].replace("~", r"\textasciitilde{}"), latex)
        latex = joined(expand(tokenise(re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)), dict(self._macros), {}))
        html, position = Markup(), 0
        for found in _MATHS.finditer(latex):
            html += _words(latex[position : found.start()]) + Markup(to_mathml(found[1]))
            position = found.end()
        return (html + _words(latex[position:])).strip()


@lru_cache(maxsize=8)
def read_bib_file(text: str, file: str) -> BibFile:
    return BibFile(text, file)


def _lower_case(fields: Any) -> dict[str, str]:
    return {name.lower(): text for name, text in fields.items()}


def _verbatim(text: str) -> str:
    return re.sub(r"\\url|[\\{}]", "", text).strip()


@cache
def _decoder() -> Any:
    return LatexNodes2Text(strict_latex_spaces=True)


def _words(latex: str) -> str:
    for command in re.findall(r"\\([a-zA-Z]+)", latex):
        if _decoder().latex_context.get_macro_spec(command) is None:
            raise SiteError(
                f"the command \\{command} is unknown", "Write out what it means, or define it in @preamble."
            )
    return str(_decoder().latex_to_text(re.sub(r"(?<!\\)\$", r"\\$", latex))).replace("'", "’")
