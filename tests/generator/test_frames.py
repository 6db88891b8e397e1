import datetime as dt
import itertools
import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorable as ex
from explorable.frames.decode import decode_field
from explorable.frames.encode import encode_record
from explorable.frames.pack import pack
from explorable.frames.reader import StepFrames
from explorable.frames.settings import ABSENT, ControlSpec, Grid, count_settings

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def strict(data):
    return json.loads(data, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def round_trip(value):
    return decode_field(strict(b"{%b}" % encode_record({"v": value}))["v"])


@seeded
@given(st.one_of(st.floats(), st.integers(), st.text(), st.booleans(), st.none()))
def test_a_scalar_comes_back_as_it_went_in(value):
    assert repr(round_trip(value)) == repr(value)


@seeded
@given(
    st.one_of(
        st.lists(st.floats()),
        st.lists(st.integers()),
        st.lists(st.one_of(st.none(), st.floats(), st.integers(), st.text())),
    )
)
def test_a_column_is_exact_and_what_is_not_finite_is_missing(cells):
    expected = [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in cells]
    assert repr(round_trip({"c": cells})["c"]) == repr(expected)


def test_every_kind_of_table_gives_the_same_columns():
    day = dt.date(2024, 3, 31)
    columns = {"x": [1000000.1, 1000000.2], "n": [2**53 + 1, 2], "s": ["é", None], "d": [day, None]}
    expected = columns | {"d": ["2024-03-31", None]}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    indexed = pd.DataFrame(columns).assign(d=lambda frame: pd.to_datetime(frame.d)).set_index("x")
    arrays = columns | {"x": np.array(columns["x"]), "n": np.array(columns["n"]), "d": np.array([day, "NaT"], "M8[ns]")}
    for table in (columns, rows, indexed, pl.DataFrame(columns), arrays):
        assert round_trip(table) == expected


def surface(values, **options):
    return round_trip(ex.Surface(values, x=(0, 1), y=(2, 3), **options)).values


@pytest.mark.parametrize("seed", range(4))
def test_a_surface_keeps_its_stated_precision(seed):
    random = np.random.default_rng(seed)
    noise = random.random((7, 5))
    for values in (
        noise,
        10 ** (12 * noise),
        1e6 + noise / 10,
        noise - 0.5,
        -1e-30 * noise,
        np.where(noise > 0.9, 1e9, noise),
    ):
        nearest_zero = np.clip(0, values.min(), values.max())
        assert np.all(
            np.abs(surface(values) - values) <= 0.004 * np.abs(values - nearest_zero) + 1e-15 * np.abs(values)
        )
    for top in (2, 255, 256, 70_000, 10**9):
        whole = random.integers(-3, top, (6, 6))
        assert np.array_equal(surface(whole), whole)
    assert np.abs(surface(noise, levels=65, limits=(0, 1)) - noise).max() <= 1 / 128


@pytest.mark.parametrize("levels", [None, 8])
def test_a_surface_keeps_its_holes(levels):
    assert np.array_equal(
        surface([[0.5, np.nan], [np.inf, 0.5]], levels=levels), [[0.5, np.nan], [np.nan, 0.5]], equal_nan=True
    )
    assert np.isnan(surface(np.full((2, 2), np.nan), levels=levels)).all()


@st.composite
def families(draw):
    controls = []
    for number in range(draw(st.integers(0, 4))):
        size = draw(st.integers(1, 3))
        control = ControlSpec(f"c{number}", f"c{number}", "slider", "", range(size))
        if parent := draw(st.sampled_from([None, *controls])):
            offer = st.lists(st.integers(0, size - 1), unique=True)
            control.parent, control.offers = parent.id, [draw(offer) for _ in parent.values]
        controls.append(control)
    return controls


@seeded
@given(families())
def test_a_grid_numbers_exactly_the_settings_that_can_be_reached(controls):
    def reachable(setting):
        for control in controls:
            offers = [*control.offers, []][setting[control.parent]] if control.parent else control.values
            if setting[control.id] not in (offers or [ABSENT]):
                return False
        return True

    ids = [control.id for control in controls]
    every = (dict(zip(ids, indices, strict=True)) for indices in itertools.product(range(-1, 3), repeat=len(ids)))
    expected = list(filter(reachable, every))
    grid = Grid(controls)
    assert len(grid) == count_settings(controls) == len(expected)
    assert sorted(map(grid.number, expected)) == list(range(len(expected)))
    assert all(grid.setting(grid.number(setting)) == setting for setting in expected)


def test_each_distinct_result_is_stored_once_and_every_frame_reads_back(tmp_path):
    grid = Grid([ControlSpec("k", "k", "slider", "", range(600))])
    results = [
        {"n": k % 200, "t": {"v": [f"kind {k % 7}"] + [0.123456789] * 400}, "own": "x" * 60 + str(k % 200) * 40}
        for k in range(600)
    ]
    packed = pack("s", grid, map(encode_record, results), tmp_path)
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert len(packed.checksums) > 1
    assert [stored.count(b"kind %d" % kind) for kind in range(7)] == [1] * 7
    frames = StepFrames("s", grid, packed.per_chunk, lambda number: tmp_path / f"{number}.json")
    for number, result in enumerate(results):
        assert {name: decode_field(value) for name, value in frames.record(number).items()} == result
