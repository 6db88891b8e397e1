"""Words that agree with a number, written `# tree|# trees`. The runtime's plurals.js does the same in the browser."""

import re
from fnmatch import fnmatchcase

from explorable.errors import SiteError

_BAR = re.compile(r"(?!^\|[<>=^])\|")  # before an alignment, a bar is Python's own fill character
_CASE = re.compile(r"((?:[\d.*]|\[(?:\d-\d|\d)+\])+)=(.*)", re.ASCII | re.DOTALL)
_RANGE = re.compile(r"(\d)-(\d)")


def split_plural(spec: str) -> tuple[str, str]:
    """`.1f:# day|# days` as the number's format and the plural. Either may be empty."""
    if not _BAR.search(spec):
        return spec, ""
    number_format, colon, plural = spec.partition(":")
    return (number_format, plural) if colon else ("", spec)


def inflect(number: str, plural: str) -> str:
    """The first form that suits the number as it is printed, so 1.2 rounded to "1" is singular and "1.0" is not."""
    if not plural:
        return number
    *cases, otherwise = plural.split("|")
    unsigned = number.strip(" +-")
    suited = (form for pattern, form in _patterns(cases, plural) if fnmatchcase(unsigned, pattern))
    return next(suited, otherwise).replace("#", number)


def with_unit(number: str, unit: str) -> str:
    """A unit is a plain suffix, bars and all, unless it also says where the number goes."""
    return inflect(number, unit) if "#" in unit and "|" in unit else number + unit


def _patterns(cases: list[str], plural: str) -> list[tuple[str, str]]:
    matches = [_CASE.fullmatch(case) for case in cases]
    if matches.count(None) > 1:
        hint = "Start each form but the last with its numbers, as in '0=no trees|1=one tree|# trees'."
        raise SiteError(f"the plural '{plural}' has several forms for the number 1", hint)
    if any(low > high for found in matches if found for low, high in _RANGE.findall(found[1])):
        raise SiteError(f"a range of digits runs backwards in the plural '{plural}'", "Write [2-4], not [4-2].")
    return [(found[1], found[2]) if found else ("1", case) for case, found in zip(cases, matches, strict=True)]
