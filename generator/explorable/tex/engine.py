"""math-core, and what it can tell about a command."""

import re
from functools import cache

lazy from latex2mathml.symbols_parser import SYMBOLS
lazy from math_core import LatexError, LatexToMathML

from explorable.errors import SiteError


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)  # or \widetilde would be unknown


def typeset(tex: str, block: bool) -> str:
    try:
        return _converter().convert_with_local_state(tex, displaystyle=block)
    except LatexError as error:
        cause = re.sub(r"^\d+: |\.$", "", str(error))  # the position is not one in what the author wrote
        raise SiteError(cause[0].lower() + cause[1:]) from None


@cache
def complaint(tex: str) -> str:
    """Empty if this can be set."""
    try:
        typeset(tex, True)
    except SiteError as error:
        return str(error)
    return ""


def knows(command: str) -> bool:
    return not complaint(command).startswith("unknown command")


def count_arguments(command: str) -> int:
    """Of a command whose arguments are all maths; 0 for any other."""
    return next((count for count in range(3) if not complaint(command + "{a}" * count)), 0)


def symbols() -> dict[str, str]:
    """The names of unicode-math and other packages, each with its code point in hexadecimal."""
    return SYMBOLS
