"""The default frame is worked out in Python and every other in the browser. Both run the cases of twins.json."""

import json
from pathlib import Path

import orjson
import pytest

from explorable.errors import SiteError
from explorable.frames.combinations import count_combinations
from explorable.frames.cursors import find_cursor
from explorable.frames.decode import decode_field
from explorable.frames.encode import encode_record
from explorable.frames.pack import pack
from explorable.frames.reader import StepFrames
from explorable.frames.settings import CombinedSpec, ControlSpec, Grid
from explorable.frames.values import format_value, holds

CASES = json.loads(Path(__file__).with_name("twins.json").read_text(encoding="utf-8"))
START = """async (stored) => {
  const data = Object.assign(document.createElement("script"), { id: "explorable-page", type: "application/json" });
  document.body.append(Object.assign(data, { textContent: `{"controls": ${stored}, "counted": [], "root": ""}` }));
  for (const name of ["controls", "combinations", "rows", "values", "format"])
    Object.assign(window, await import(`./${name}.js`));
  window.tableOf = ({ columns }) => ({
    columns: new Map(columns.map(([name, kind, cells]) => [name, { kind, cells }])),
    length: columns[0][2].length,
  });
}"""


def controls_of(cases):
    return [ControlSpec(f"c{number}", "c", "slider", "", **case["control"]) for number, case in enumerate(cases)]


def stored(value):
    return orjson.loads(b"{%b}" % encode_record({"t": value}))["t"]


@pytest.fixture
def in_browser(modules):
    def run(controls, script, cases):
        modules.evaluate(START, json.dumps([control.to_json() for control in controls]))
        return json.loads(
            modules.evaluate(f"(text) => JSON.stringify(JSON.parse(text).map({script}))", json.dumps(cases))
        )

    return run


def test_rows(in_browser, tmp_path):
    cases, found = CASES["rows"], []
    for control, case in zip(controls_of(cases), cases, strict=True):
        folder = tmp_path / control.id
        packed = pack("s", Grid([]), [encode_record({"t": case["table"]})], folder)
        step = StepFrames("s", Grid([]), 1, lambda number, folder=folder: folder / f"{number}.json")
        cursor, table = find_cursor(control, "t", packed.fields["t"], step), decode_field(stored(case["table"]))
        assert cursor.by == case["by"], case
        found.append(
            [[cursor.rows(table, n, current) for n in range(len(control.values))] for current in (False, True)]
        )
    script = """([table, by], n) => [false, true].map((current) => Array.from({ length: controls[`c${n}`].count },
      (_, index) => rowsReached(tableOf(table), { control: `c${n}`, by }, index, current)))"""
    expected = [[case["upto"], case["at"]] for case in cases]
    assert found == expected
    assert in_browser(controls_of(cases), script, [[stored(case["table"]), case["by"]] for case in cases]) == expected


def find(control, spelling):
    try:
        return control.find(spelling, {})
    except SiteError:
        return None


def test_combinations(in_browser):
    cases, controls = CASES["combinations"], []
    expected = [[case["spellings"], case["texts"], case["units"], list(case["finds"].values())] for case in cases]
    for number, (case, wanted) in enumerate(zip(cases, expected, strict=True)):
        items = ControlSpec("", "c", "choice", "", **case["items"])
        indices = range(count_combinations(case["kind"], len(items.values)))
        controls.append(control := CombinedSpec(f"c{number}", "c", case["kind"], "", indices, items=items))
        shown = [list(map(form, indices)) for form in (control.spelling, control.text, control.text_with_unit)]
        assert [*shown, [find(control, spelling) for spelling in case["finds"]]] == wanted
    script = """(asked, n) => {
      const [control, indices] = [controls[`c${n}`], controls[`c${n}`].offered({})];
      const shown = ["spelling", "text", "textWithUnit"].map((form) => indices.map((index) => control[form](index)));
      return [...shown, asked.map((spelling) => control.find(spelling))];
    }"""
    assert in_browser(controls, script, [list(case["finds"]) for case in cases]) == expected


def test_settings(in_browser):
    cases = CASES["settings"]
    expected = [[case["spellings"], case["texts"], list(case["finds"].values())] for case in cases]
    for control, case, wanted in zip(controls_of(cases), cases, expected, strict=True):
        indices = range(len(control.values))
        finds = [find(control, spelling) for spelling in case["finds"]]
        assert [list(map(control.spelling, indices)), list(map(control.text, indices)), finds] == wanted
    script = """(asked, n) => {
      const [control, indices] = [controls[`c${n}`], controls[`c${n}`].offered({})];
      const shown = ["spelling", "text"].map((form) => indices.map((index) => control[form](index)));
      return [...shown, asked.map((spelling) => control.find(spelling))];
    }"""
    assert in_browser(controls_of(cases), script, [list(case["finds"]) for case in cases]) == expected


def test_plurals_of_controls(in_browser):
    cases = CASES["plural controls"]
    expected = [[case["texts"], case["units"]] for case in cases]
    for control, case, wanted in zip(controls_of(cases), cases, expected, strict=True):
        indices = range(len(control.values))
        texts = [control.text(index, case["asked"]) for index in indices]
        assert [texts, list(map(control.text_with_unit, indices))] == wanted
    script = """(asked, n) => {
      const [control, indices] = [controls[`c${n}`], controls[`c${n}`].offered({})];
      return [indices.map((index) => control.text(index, asked)), indices.map((index) => control.textWithUnit(index))];
    }"""
    assert in_browser(controls_of(cases), script, [case["asked"] for case in cases]) == expected


def test_printed_values(in_browser):
    cases = CASES["printed"]
    fields = [stored({"c": [case["cell"]]} if "cell" in case else case["scalar"]) for case in cases]
    values = [
        decode_field(field)["c"][0] if "cell" in case else decode_field(field)
        for case, field in zip(cases, fields, strict=True)
    ]
    formats = [case.get("format", "") for case in cases]
    expected = [[case["text"], case["holds"]] for case in cases]
    assert [[format_value(value, spec), holds(value)] for value, spec in zip(values, formats, strict=True)] == expected
    script = """([field, spec]) => {
      const value = field.columns ? storedCell(tableOf(field).columns.get("c"), 0) : field;
      return [formatValue(value, spec), holds(value)];
    }"""
    assert in_browser([], script, list(zip(fields, formats, strict=True))) == expected
