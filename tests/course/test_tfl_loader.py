"""TfL's file in the forms that people have it. Every figure here is invented."""

from pathlib import Path

import numpy as np
import pytest

import central_line
import explorable as ex
import tfl

ALL_WEEK = "Service Operated for Period - All Week"
HEADER = f"Financial Year,Period,Line,Service Operated for Period - Weekday,{ALL_WEEK}"
ROWS = ["2030-31,12,Central,11.1,91.5", "2030-31,12,Victoria,22.2,55.5", "2030-31,13,Central,33.3,80.25"]
ROWS += ["2031-32,1,Central,44.4,100"]
PLAIN = "\n".join([HEADER, *ROWS]) + "\n"
EXPECTED = [("2030-31 P12", 91.5), ("2030-31 P13", 80.25), ("2031-32 P1", 100)]
PERCENT = PLAIN.replace("91.5", "91.5%").replace("80.25", "80.25 %").replace("100", "100%")
FILE = "data/service-operated.csv"


@pytest.fixture(autouse=True)
def in_a_site(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path)


def save(content, name=FILE):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def load(content):
    return [(tfl.label(index), share) for index, share in tfl.read(save(content)).items()]


def each_line(change):
    return "".join(change(line) + "\n" for line in PLAIN.splitlines())


def years(count):
    rows = [f"{2030 + n // 13}-{31 + n // 13},{n % 13 + 1},Central,1,{80 + n % 17}" for n in range(13 * count)]
    return "\n".join([HEADER, *rows])


FORMS = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "percent signs": PERCENT,
    "Windows line endings": PLAIN.replace("\n", "\r\n"),
    "old Mac line endings": PLAIN.replace("\n", "\r"),
    "Windows code page": ("Métro – £\n" + PLAIN.replace("-", "–")).encode("cp1252"),
    "extra columns": each_line(lambda line: f"note,{line},other"),
    "a remark beyond the last column": PLAIN.replace("91.5", "91.5,,strike"),
    "empty columns": each_line(lambda line: f",{line},,,"),
    "columns in another order": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "empty rows": each_line(lambda line: f"\n{line}\n,,,,"),
    "a title and a footer": f"Service operated; by Line, by Period\n\n{PLAIN}\nSource: invented\n",
    "rows in another order": "\n".join([HEADER, *ROWS[::-1]]),
    "upper case": PLAIN.upper(),
    "lower case": PLAIN.lower(),
    "quotes and spaces": each_line(lambda line: ", ".join(f'" {cell} "' for cell in line.split(","))),
    "semicolons and decimal commas": PERCENT.replace(",", ";").replace(".", ","),
    "quoted decimal commas": PLAIN.replace("91.5", '"91,5%"'),
    "tabs": PLAIN.replace(",", "\t"),
    "fractions": PLAIN.replace("91.5", "0.915").replace("80.25", "0.8025").replace("100", "1"),
    "other spellings": PLAIN.replace("2030-31,12", "2030/2031,P12").replace(",13,Central", ",1.3E+01,Central line"),
    "a mistake on another line": PLAIN.replace("55.5", "oops"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_figures(form):
    assert load(FORMS[form]) == EXPECTED


@pytest.mark.parametrize("row", ["", "2030-31,13,Central,33.3,"])
def test_a_period_without_a_figure_is_a_gap(row):
    assert np.diff(list(tfl.read(save(PLAIN.replace(ROWS[2], row))))).tolist() == [2]


MISTAKES = {
    "another table": ("Station,Entries\nBank,12\n", 1, "no column is headed 'Financial Year'"),
    "another measure": ("Title\n" + PLAIN.replace(ALL_WEEK, "Kilometres"), 2, f"no column is headed '{ALL_WEEK}'"),
    "an empty file": ("", 1, "no column"),
    "a workbook": (b"PK\x03\x04" + bytes(range(256)), 1, "no column"),
    "one huge cell": ("x" * 200_000, 1, "not a CSV file"),
    "a repeated column": (PLAIN.replace("Weekday", "All Week"), 1, "two columns"),
    "no Central line": (PLAIN.replace("Central", "Jubilee"), 0, "no row has a figure for the Central line"),
    "a duplicated period": (PLAIN + "\n2030-31,12,CENTRAL,1,70\n", 7, "2030-31 P12 is also on line 2"),
    "words": (PLAIN.replace("80.25", "n/a"), 4, "'n/a' is not a percentage"),
    "not a number": (PLAIN.replace("80.25", "nan"), 4, "'nan' is not a percentage"),
    "over 100": (PLAIN.replace("80.25", "802.5"), 4, "'802.5' is not a percentage"),
    "negative": (PLAIN.replace("80.25", "-80"), 4, "'-80' is not a percentage"),
    "a lone fraction": (PLAIN.replace("80.25", "0.8"), 4, "'0.8' could be a fraction"),
    "period 14": (PLAIN.replace(",13,", ",14,"), 4, "'14' is not a period"),
    "half a period": (PLAIN.replace(",13,", ",1.5,"), 4, "'1.5' is not a period"),
    "two years long": (PLAIN.replace("2031-32", "2031-33"), 5, "'2031-33' is not a financial year"),
    "a short row": (PLAIN.replace(",44.4,100", ""), 5, "the row has 3 cells"),
    "a bare decimal comma": (PLAIN.replace("33.3", "33,3"), 4, "the row has 6 cells"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gets_its_line_and_cause_and_never_the_simulation(name):
    content, line, cause = MISTAKES[name]
    save(content)
    with pytest.raises(ex.SiteError) as raised:
        central_line.series()
    [mistake] = raised.value.mistakes
    assert mistake.place == (FILE, line)
    assert cause in mistake.cause
    assert mistake.hint


@pytest.mark.parametrize("name", ["service-operated.csv", "Service-Operated.CSV"])
def test_the_file_replaces_the_simulation_however_long_it_is(name):
    save(years(12), f"data/{name}")
    series = central_line.series()
    assert (series["simulated"], series["count"], series["last"]) == (False, 156, "2041-42 P13")
    assert series["periods"]["year"][0] == pytest.approx(2030 + (31 + 28 + 31 + 14) / 365, abs=0.01)


@pytest.mark.parametrize("name", ["service-operated (1).csv", "service_operated.csv", "service-operated.xlsx"])
def test_nearly_the_right_name_is_reported_unless_the_file_is_there_too(name):
    save(years(7), f"data/{name}")
    with pytest.raises(ex.SiteError, match="under another name"):
        central_line.series()
    save(years(8))
    assert central_line.series()["count"] == 104


def test_a_folder_in_place_of_the_file_is_reported():
    Path(FILE).mkdir()
    with pytest.raises(ex.SiteError, match="cannot be read"):
        central_line.series()


def test_too_few_periods_are_reported():
    save(PLAIN)
    with pytest.raises(ex.SiteError, match="has 3 periods"):
        central_line.series()


def test_without_the_file_the_series_is_simulated_in_the_published_shape():
    save("", "data/.~lock.service-operated.csv#")
    series = central_line.series()
    index, label, y = (series["periods"][name] for name in ("index", "label", "operated"))
    assert series["simulated"]
    assert (len(y), label[0], label[-1], label[y.argmin()]) == (109, "2018-19 P1", "2026-27 P6", "2020-21 P1")
    follows = np.diff(index) == 1
    assert label[1:][~follows].tolist() == ["2024-25 P8"]
    assert [y.mean(), np.median(y), y.min()] == pytest.approx([88.5, 90, 27], abs=0.5)
    assert np.polyfit(y[:-1][follows], y[1:][follows], 1)[0] == pytest.approx(0.7, abs=0.02)
    assert y.max() <= 100


def test_the_real_file_reads_the_same_as_a_download_and_from_a_spreadsheet(shared):
    original = shared / "data/tfl/service-operated.csv"
    expected = tfl.read(original)
    header, *rows = [line.split(",")[:9] for line in original.read_text().splitlines()]
    table = [header, *([*row[:3], *(f"{cell}%" for cell in row[3:])] for row in rows)]
    download = "\r\n".join(",".join([*row, "", ""]) for row in table)
    assert len(expected) == 102
    assert tfl.read(save(download.encode("utf-8-sig"))) == expected
    assert tfl.read(save(download.replace(",", ";").replace(".", ","))) == expected
