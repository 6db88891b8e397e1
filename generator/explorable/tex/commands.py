"""The commands that math-core lacks or reads otherwise than LaTeX does. Those that are mere macros are in stock.tex."""

import re
from collections.abc import Callable
from functools import partial
from unicodedata import category
from xml.etree.ElementTree import Element, SubElement, fromstring

lazy from altair import ColorName

from explorable.errors import SiteError, did_you_mean
from explorable.tex import tables
from explorable.tex.draft import STAND_IN, Draft, Handler
from explorable.tex.engine import complaint, knows, symbols, typeset
from explorable.tex.lengths import css, ems, read_length
from explorable.tex.plain import plain_text
from explorable.tex.text import TEXT_COMMANDS, text
from explorable.tex.tidy import add_class, as_xml
from explorable.tex.tokens import Stream, is_word, tokenise

SIZES = {r"\tiny": 50, r"\Tiny": 60, r"\scriptsize": 70, r"\footnotesize": 80, r"\small": 90, r"\normalsize": 100}
SIZES |= {r"\large": 120, r"\Large": 144, r"\LARGE": 173, r"\huge": 207, r"\Huge": 249}
THEME_COLOURS = ("red", "blue", "green", "orange", "purple", "black")  # maths-more.css repaints them
HANDLERS: dict[str, Handler] = {r"\begin": tables.environment, **dict.fromkeys(TEXT_COMMANDS, text)}


def handler_of(token: str) -> Handler | None:
    if token in HANDLERS:
        return HANDLERS[token]
    if is_word(token):
        return None if knows(token) else _symbol
    if not token.isascii() and len(token) == 1:
        return _sign
    return _verbatim if token.startswith(r"\verb") else _sign if token[0] in "#%&" else None


def handles(*commands: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(commands, handler))
        return handler

    return register


def _symbol(command: str, stream: Stream, draft: Draft) -> str:
    if command not in symbols():
        if letters := _alphabet(command, stream):
            return letters
        hint = did_you_mean(command, [*symbols(), *HANDLERS]) or "Define it under math: in the front matter."
        raise SiteError(f"it uses the unknown command {command}", hint)
    character = chr(int(symbols()[command], 16))
    if category(character) in ("Mn", "Me"):
        return draft.marked(f"{{{draft.rewrite(stream.argument())}}}", partial(_accent, character))
    if command.startswith(r"\up") and character.isalpha():
        return rf"\mathrm{{{character}}}"
    return _sign(character, stream, draft)


def _alphabet(command: str, stream: Stream) -> str:
    r"""For a command such as \mathbfit, which the symbols list letter by letter. Empty if it is not one."""
    codes = [symbols().get(f"{command}{{{token}}}") for token in stream.argument() if token != " "] if stream else []
    return f"{{{''.join(chr(int(code, 16)) for code in codes if code)}}}" if codes and all(codes) else ""


def _accent(character: str, marked: Element) -> None:
    base = Element("mrow")
    base.extend(marked)
    marked.clear()
    marked.tag, marked.attrib = "mover", {"accent": "true"}
    marked.append(base)
    SubElement(marked, "mo").text = character


def _sign(token: str, stream: Stream, draft: Draft) -> str:
    """A character that stands for itself."""

    def finish(marked: Element) -> None:
        marked.clear()
        marked.tag, marked.text = "mo", token

    if token[0] in "#%&":
        return f"\\{token}"
    return draft.marked("0", finish) if complaint(token) or token in "^_{}~\\" else token


def _verbatim(token: str, stream: Stream, draft: Draft) -> str:
    def finish(marked: Element) -> None:
        next(marked.iter("code")).text = token[6:-1]

    return draft.marked(r"\texttt{x}", finish)


@handles(r"\left")
def _fenced(command: str, stream: Stream, draft: Draft) -> str:
    opening = _delimiter(stream)
    inside = draft.rewrite(stream.until(r"\right", r"\left"))
    return rf"\left{opening} {inside}\right{_delimiter(stream)}"


def _delimiter(stream: Stream) -> str:
    written = stream.word()
    return {"<": r"\langle", ">": r"\rangle"}.get(written, written)


@handles(*(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "m", "r")))
def _big(command: str, stream: Stream, draft: Draft) -> str:
    delimiter = _delimiter(stream)
    if complaint(f"{command} {delimiter}"):
        return draft.rewrite(tokenise(delimiter))  # LaTeX cannot enlarge it either
    return f"{command} {delimiter}"


@handles(r"\genfrac")
def _general_fraction(command: str, stream: Stream, draft: Draft) -> str:
    return command + "".join(f"{{{stream.word().removeprefix('.')}}}" for _ in range(2))


@handles(r"\mathfrak")
def _fraktur(command: str, stream: Stream, draft: Draft) -> str:
    """math-core 0.9 sets I as H."""
    letters = ["ℑ" if token == "I" else token for token in stream.argument()]
    return f"{command}{{{draft.rewrite(letters)}}}"


@handles(r"\boldsymbol", r"\bm")
def _bold(command: str, stream: Stream, draft: Draft) -> str:
    """math-core leaves digits as they are."""
    inside = draft.rewrite(stream.argument())
    return rf"\mathbf{{{inside}}}" if inside.strip().isdecimal() else rf"\boldsymbol{{{inside}}}"


@handles(r"\underbrace", r"\overbrace")
def _brace(command: str, stream: Stream, draft: Draft) -> str:
    inside = draft.rewrite(stream.argument())
    stream.take(r"\limits")
    return f"{command}{{{inside}}}"


@handles(r"\sout")
def _struck_out(command: str, stream: Stream, draft: Draft) -> str:
    return draft.element("menclose", draft.rewrite(stream.argument()), notation="horizontalstrike")


@handles(r"\end", r"\right")
def _unopened(command: str, stream: Stream, draft: Draft) -> str:
    raise SiteError(f"nothing is open for {command} to close")


@handles(r"\label")
def _label(command: str, stream: Stream, draft: Draft) -> str:
    draft.equation.labels.append(stream.word())
    return ""


@handles(r"\tag")
def _tag(command: str, stream: Stream, draft: Draft) -> str:
    if draft.equation.tag is not None:
        raise SiteError(r"one line has two \tag commands")
    draft.equation.bracketed = not stream.take("*")
    draft.equation.tag = plain_text(as_xml(typeset(text(r"\text", stream, draft), False)))
    return ""


@handles(r"\notag")
def _no_tag(command: str, stream: Stream, draft: Draft) -> str:
    draft.equation.counted = False
    return ""


@handles(r"\eqref", r"\ref")
def _reference(command: str, stream: Stream, draft: Draft) -> str:
    link = draft.hooks.reference(stream.word(), command == r"\eqref")
    return draft.marked("0", partial(_fill, f"<mtext>{link}</mtext>"))


@handles(r"\value")
def _value(command: str, stream: Stream, draft: Draft) -> str:
    number = draft.hooks.value(re.sub(r"\\([%_#|])", r"\1", stream.word()))
    return draft.marked("0", partial(_fill, number))  # a number, so that it is spaced as one


def _fill(markup: str, marked: Element) -> None:
    is_bold = "𝟎" in "".join(marked.itertext())
    marked[:] = [fromstring(markup)]
    if is_bold:
        add_class(marked[0], "bold")


@handles(r"\color", r"\textcolor")
def _coloured(command: str, stream: Stream, draft: Draft) -> str:
    colour = _checked(_colour(stream))
    switch = r"\color" + draft.mark(lambda marked: marked.set("mathcolor", colour))
    return switch if command == r"\color" else f"{{{switch}{draft.rewrite(stream.argument())}}}"


@handles(r"\colorbox", r"\fcolorbox")
def _colour_box(command: str, stream: Stream, draft: Draft) -> str:
    frame = _colour(stream) if command == r"\fcolorbox" else ""
    fill = _checked(_colour(stream))
    box = draft.element("mrow", text(r"\text", stream, draft), mathbackground=fill, **{"class": "filled"})
    return draft.element("mrow", box, mathcolor=_checked(frame), **{"class": "framed"}) if frame else box


def _colour(stream: Stream) -> str:
    """A name, or #rrggbb."""
    model, colour = "".join(stream.optional() or ""), stream.word().removeprefix("\\")
    if model in ("", "HTML"):
        return f"#{colour}" if model else colour
    try:
        parts = [float(part) / (255 if model == "RGB" else 1) for part in colour.split(",")]
        red, green, blue = (round(255 * part) for part in parts * {"gray": 3, "rgb": 1, "RGB": 1}[model])
    except ValueError, KeyError, OverflowError:
        raise SiteError(f"[{model}]{{{colour}}} is not a colour", "Use a name, or rgb, RGB, HTML or gray.") from None
    return f"#{red:02x}{green:02x}{blue:02x}"


def _checked(colour: str) -> str:
    """As CSS spells it."""
    if colour in THEME_COLOURS or re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}|rgb\([\d, ]+\)", colour):
        return colour
    if colour.isalpha() and not complaint(rf"\color{{{colour}}}"):
        return fromstring(typeset(rf"\color{{{colour}}}x", False))[0].attrib["style"].removeprefix("color:")[:-1]
    names = ColorName.resolve_references()["enum"]
    if colour.lower() not in names:
        raise SiteError(f"it uses the unknown colour '{colour}'", did_you_mean(colour, names))
    return colour


@handles(*SIZES)
def _sized(command: str, stream: Stream, draft: Draft) -> str:
    return draft.element("mrow", draft.rewrite(stream.rest()), mathsize=f"{SIZES[command]}%")


@handles(r"\mathop", r"\operatorname")
def _operator(command: str, stream: Stream, draft: Draft) -> str:
    """math-core puts limits only under an operator that is a plain name, so any other borrows one."""
    star = "*" * (command == r"\mathop" or stream.take("*"))
    inside = draft.rewrite(stream.argument())
    if stream.take(r"\limits"):
        star = "*"
    elif stream.take(r"\nolimits"):
        star = ""
    if command == r"\mathop" or complaint(rf"\operatorname{{{inside}}}"):
        name = STAND_IN + "x" * len(draft.operators)
        draft.operators[name] = inside if command == r"\mathop" else rf"\mathrm{{{inside}}}"
        inside = name
    return rf"\operatorname{star}{{{inside}}}"


@handles(r"\scr")
def _script_letters(command: str, stream: Stream, draft: Draft) -> str:
    return rf"\mathscr{{{draft.rewrite(stream.rest())}}}"


@handles(r"\hspace", r"\kern", r"\hskip", r"\mkern", r"\mskip", r"\mspace")
def _space(command: str, stream: Stream, draft: Draft) -> str:
    stream.take("*")
    return rf"\hspace{{{css(read_length(stream))}}}"


@handles(r"\rule")
def _rule(command: str, stream: Stream, draft: Draft) -> str:
    lift = ems("".join(stream.optional() or "0pt"))
    width, height = read_length(stream), read_length(stream)

    def finish(marked: Element) -> None:
        sizes = {"width": css(width), "height": css(max(0, height + lift)), "depth": css(max(0, -lift))}
        marked[:] = [Element("mspace", sizes, mathbackground="currentColor")]

    return draft.marked("0", finish)


@handles(r"\raise", r"\lower", r"\raisebox", r"\moveleft", r"\moveright")
def _moved(command: str, stream: Stream, draft: Draft) -> str:
    length = read_length(stream) * (-1 if command in (r"\lower", r"\moveleft") else 1)
    if command.startswith(r"\move"):
        return rf"\hspace{{{css(length)}}}"
    if command == r"\raisebox" or stream.take(r"\text"):
        return draft.element("mpadded", text(r"\text", stream, draft), voffset=css(length))
    return draft.element("mpadded", draft.rewrite(stream.argument()), voffset=css(length))


@handles(r"\llap", r"\rlap", r"\clap")
def _overlapping(command: str, stream: Stream, draft: Draft) -> str:
    inside = draft.element("mrow", draft.rewrite(stream.argument()), **{"class": command[1:]})
    return draft.element("mpadded", inside, width="0")


@handles(r"\smash")
def _smashed(command: str, stream: Stream, draft: Draft) -> str:
    sides = "".join(stream.optional() or "tb")
    sizes = {name: "0" for side, name in (("t", "height"), ("b", "depth")) if side in sides}
    return draft.element("mpadded", draft.rewrite(stream.argument()), **sizes)


@handles(r"\root")
def _root(command: str, stream: Stream, draft: Draft) -> str:
    degree = draft.rewrite(stream.until(r"\of"))
    return rf"\sqrt[{{{degree}}}]"


@handles(r"\unicode")
def _code_point(command: str, stream: Stream, draft: Draft) -> str:
    written = stream.word()
    try:
        character = chr(int(written.removeprefix("0").removeprefix("x"), 16 if "x" in written else 10))
    except ValueError, OverflowError:
        character = ""
    if not (character and character.isprintable()):
        raise SiteError(f"'{written}' is not the number of a character", r"Write it as in \unicode{x222F}.")
    return _sign(character, stream, draft)
