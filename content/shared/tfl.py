"""Reads the Central line from TfL's "service operated" file, as downloaded or as a spreadsheet saved it again."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import explorable as ex

NAME = "service-operated.csv"
LINE = "Central"
COLUMNS = ["Financial Year", "Period", "Line", "Service Operated for Period - All Week"]
PERIODS_A_YEAR = 13
WHICH_FILE = 'Use TfL\'s "service operated" file, saved as CSV in UTF-8. data/README.md says where to get it.'

YEAR = re.compile(r"(\d{4}) ?[^\w\s.,] ?(?:\d\d)?(\d\d)")
NUMBER = r"\+?(\d*[.,]?\d+(?:e[+-]?\d+)?)"
PERIOD = re.compile(f"(?:p|period)? ?{NUMBER}", re.IGNORECASE)
SHARE = re.compile(f"{NUMBER} ?%?", re.IGNORECASE)

Place = tuple[str, int]


def label(index: int) -> str:
    """Periods are numbered 13 × year + period, so that neighbours differ by 1."""
    year, period = divmod(index - 1, PERIODS_A_YEAR)
    return f"{year}-{(year + 1) % 100:02} P{period + 1}"


def find(folder: Path) -> Path | None:
    """TfL's file, in any letter case. A near miss is a mistake, since its owner expects real data."""
    similar = sorted(path for path in folder.glob("*") if letters(path.name).startswith("serviceoperated"))
    exact = [path for path in similar if path.name.lower() == NAME]
    if len(exact) > 1:
        raise ex.SiteError(f"{exact[1].name} has the same name", "Keep one of the two.", (exact[0].as_posix(), 0))
    if exact:
        return exact[0]
    if similar := [path for path in similar if path.name[0].isalpha()]:  # Not a spreadsheet's lock file.
        hint = f"Save it as CSV with the name {NAME}, or move it away to use the simulation."
        raise ex.SiteError("this looks like TfL's file under another name", hint, (similar[0].as_posix(), 0))
    return None


def read(path: Path) -> dict[int, float]:
    """The percentage of trips that ran in each period, in order. A period with an empty cell is left out."""
    lines: dict[int, int] = {}
    cells: dict[int, tuple[str, Place]] = {}
    for line, (year, period, name, share) in rows(path):
        if letters(name) not in (letters(LINE), letters(f"{LINE} line")):
            continue
        place = (path.as_posix(), line)
        index = PERIODS_A_YEAR * read_year(year, place) + read_period(period, place)
        if index in lines:
            cause = f"the {LINE} line's {label(index)} is also on line {lines[index]}"
            raise ex.SiteError(cause, "Keep one row for each period.", place)
        lines[index] = line
        if share:
            cells[index] = (share, place)
    if not cells:
        raise ex.SiteError(f"no row has a figure for the {LINE} line", WHICH_FILE, (path.as_posix(), 0))

    shares = {index: read_share(*cells[index]) for index in sorted(cells)}
    # A spreadsheet that loses the percent format writes 95.9% as 0.959.
    fractions = [index for index, share in shares.items() if share <= 1 and "%" not in cells[index][0]]
    if len(fractions) == len(shares):
        return {index: round(100 * share, 10) for index, share in shares.items()}
    for text, place in (cells[index] for index in fractions if shares[index] > 0):
        raise ex.SiteError(f"'{text}' could be a fraction or a percentage", "Write it with a percent sign.", place)
    return shares


def rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells under `COLUMNS`, for each row below the header."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ex.SiteError(f"the file cannot be read: {error.strerror}", WHICH_FILE, (path.as_posix(), 0)) from None
    wanted = [letters(column) for column in COLUMNS]

    # The header is the row that names most of our columns, and the separator is the one that reveals it.
    def named(row: tuple[int, list[str]]) -> int:
        return len(set(wanted) & set(map(letters, row[1])))

    tables = [split(text, separator, path) for separator in ",;\t|"]
    table = max(tables, key=lambda table: max(map(named, table)))
    start, header = max(table, key=named)
    names = [letters(cell) for cell in header]
    if missing := [f"'{column}'" for column in COLUMNS if letters(column) not in names]:
        raise ex.SiteError(f"no column is headed {' or '.join(missing)}", WHICH_FILE, (path.as_posix(), start))
    if repeated := [column for column in COLUMNS if names.count(letters(column)) > 1]:
        raise ex.SiteError(f"two columns are headed '{repeated[0]}'", "Keep one of them.", (path.as_posix(), start))

    positions = [names.index(name) for name in wanted]
    for line, cells in table:
        if line <= start:
            continue
        short = len(cells) <= max(positions)
        # Unquoted decimal commas push a row past the header, and leave half a number where the share should be.
        spilt = any(cells[len(header) :]) and "." not in cells[positions[-1]]
        if (short or spilt) and letters(LINE) in map(letters, cells):
            cause = f"the row has {len(cells)} cells, but the header has {len(header)}"
            hint = "Is the row cut short, or is a decimal comma splitting a number in two?"
            raise ex.SiteError(cause, hint, (path.as_posix(), line))
        if not short:
            yield line, [cells[position] for position in positions]


def split(text: str, separator: str, path: Path) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader] or [(1, [])]
    except csv.Error as error:
        raise ex.SiteError(f"this is not a CSV file: {error}", WHICH_FILE, (path.as_posix(), reader.line_num)) from None


def letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def read_year(text: str, place: Place) -> int:
    match = YEAR.fullmatch(text)
    if not match or (int(match[1]) + 1) % 100 != int(match[2]):
        raise ex.SiteError(f"'{text}' is not a financial year", "Write it like 2020-21.", place)
    return int(match[1])


def read_period(text: str, place: Place) -> int:
    match = PERIOD.fullmatch(text)
    if not match or (period := float(match[1].replace(",", "."))) not in range(1, PERIODS_A_YEAR + 1):
        raise ex.SiteError(f"'{text}' is not a period", f"Write a number from 1 to {PERIODS_A_YEAR}.", place)
    return int(period)


def read_share(text: str, place: Place) -> float:
    match = SHARE.fullmatch(text)
    if not match or (share := float(match[1].replace(",", "."))) > 100:
        hint = "Write it like 95.9%, or empty the cell if the period has no figure."
        raise ex.SiteError(f"'{text}' is not a percentage from 0 to 100", hint, place)
    return share
