"""Chapter 7: one advert, stepped through a fitted pipeline until it is a list of numbers and then a rent."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import Lasso
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, OneHotEncoder, StandardScaler

import explorable as ex
from features_flats import DISTRICTS, EFFECTS, WORDS, market, rent_error
from features_missing import hide_areas
from looks import by_kind, either

FIELDS = ["area", "station", "age", "district", "latitude", "longitude", "advert"]
RECORDS = {
    "Dock": [np.nan, 350, 105, "Dock", 45.16, 7.06, "Bright, cosy flat with a BALCONY!"],
    "Elm": [96, 1600, 55, "Elm", 45.03, 7.14, "Quiet home. Garden, and what a garden."],
}
NOTES = {
    "Raw record": "The advert as it arrived, with units, names and free text.",
    "Fill gaps": "A missing area becomes the training mean. An indicator says whether it was missing.",
    "Scale": "Area and distance become z-scores.",
    "Bin": "The age becomes a 1 in one of six bins.",
    "One-hot": "The district becomes a 1 under its own initial.",
    "Cross": "Latitude and longitude become a 1 in one cell of a 3 × 3 map.",
    "Find words": "The text becomes a 1 for each known word that it contains.",
    "Select": "Columns with no weight go: x = [{vector}]",
    "Predict": "Multiply each number by its weight, add them up, and add the bias: ŷ = £{rent:,.0f} a month.",
}
COMPASS = ["SW", "S", "SE", "W", "mid", "E", "NW", "N", "NE"]

record = ex.choice(list(RECORDS), label="Flat in")
stage = ex.play(list(NOTES), label="Stage", per_second=1)


def cell_number(bands: Any) -> Any:
    """Numbers the cells of a 3 × 3 map from a latitude band and a longitude band."""
    return bands @ [[3], [1]]


@ex.step
def fitted() -> ex.Frame:
    rng = np.random.default_rng(1)
    train, test = (hide_areas(flats, "Small flats", rng) for flats in market(600, *EFFECTS))
    cross = [KBinsDiscretizer(3, encode="ordinal", strategy="uniform"), FunctionTransformer(cell_number)]
    columns = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(), StandardScaler()), [0, 1]),
            ("missing", MissingIndicator(), [0]),
            ("age", KBinsDiscretizer(6, strategy="uniform"), [2]),
            ("district", OneHotEncoder(), [3]),
            ("location", make_pipeline(*cross, OneHotEncoder()), [4, 5]),
            ("advert", CountVectorizer(binary=True), 6),
        ],
        sparse_threshold=0,
    )
    rows, test_rows = (np.array([flats[field] for field in FIELDS], dtype=object).T for flats in (train, test))
    model = make_pipeline(columns, Lasso(alpha=3, tol=1e-10, max_iter=100_000)).fit(rows, train["rent"])
    return {"model": model, "test": rent_error(model, test_rows, test), "baseline": test["rent"].std()}


@ex.step
def quality(fitted: ex.Frame) -> ex.Frame:
    weights = fitted["model"][-1].coef_
    counts = {"columns": len(weights), "kept": np.count_nonzero(weights)}
    return counts | {"test": fitted["test"], "baseline": fitted["baseline"]}


def forms(model: Pipeline, values: Sequence[Any]) -> dict[str, dict[str, dict[str, str]]]:
    """For each line of the figure, its cells (a name and a text each) at every stage that changes it."""
    area, station, age, district, latitude, longitude, advert = values
    columns = model[0]
    vector = columns.transform(np.array([values], dtype=object))[0]

    def cells(part: str, names: Sequence[str], spec: str = ".0f") -> dict[str, str]:
        numbers = vector[columns.output_indices_[part]]
        return {name: format(number, spec).replace("-", "−") for name, number in zip(names, numbers, strict=True)}

    filled = columns["numbers"][0].transform([[area, station]])[0, 0]
    edges = np.round(columns["age"].bin_edges_[0])
    ages = [f"{low:.0f}–{high:.0f}" for low, high in pairwise(edges)]
    distance, flag = {"to station": f"{station} m"}, cells("missing", ["area missing"])
    return {
        "numbers": {
            "Raw record": {"area": "?" if np.isnan(area) else f"{area} m²"} | distance,
            "Fill gaps": {"area": f"{filled:.0f} m²"} | distance | flag,
            "Scale": cells("numbers", ["area", "to station"], ".2f") | flag,
        },
        "age": {"Raw record": {"age": f"{age} years"}, "Bin": cells("age", ages)},
        "district": {
            "Raw record": {"district": district},
            "One-hot": cells("district", [name[0] for name in DISTRICTS]),
        },
        "location": {
            "Raw record": {"latitude": f"{latitude}°N", "longitude": f"{longitude}°E"},
            "Cross": cells("location", COMPASS),
        },
        "advert": {"Raw record": {"advert": advert}, "Find words": cells("advert", sorted(WORDS))},
    }


@ex.step(over=stage)
def walk(fitted: ex.Frame, record: str, stage: list[str]) -> Iterator[ex.Frame]:
    model = fitted["model"]
    lines = forms(model, RECORDS[record])
    shown: dict[str, dict[str, str]] = {}
    for now in stage:
        cells: list[dict[str, Any]] = []
        for line, (field, changes) in enumerate(lines.items()):
            shown[field] = changes.get(now) or shown[field]
            width = 1 / len(shown[field])
            for place, (name, text) in enumerate(shown[field].items()):
                state = "changed" if now in changes and now != "Raw record" else "plain"
                cells.append(
                    {"line": line, "left": place * width, "width": width, "name": name, "text": text, "state": state}
                )
        if now in ("Select", "Predict"):
            for cell, weight in zip(cells, model[-1].coef_, strict=True):
                cell["state"] = "changed" if weight else "dropped"
        rent = model.predict(np.array([RECORDS[record]], dtype=object))[0]
        vector = ", ".join(cell["text"] for cell in cells if cell["state"] != "dropped")
        yield {"cells": cells, "note": textwrap.fill(NOTES[now].format(vector=vector, rent=rent), width=48)}


MIDDLE = "datum.left + datum.width / 2"
FADE = either("datum.state == 'dropped'", 0.3, 1)
FILL = by_kind("state", ["plain", "changed", "dropped"], "grid", "blue_tint", "paper")["color"]
boxes = alt.Chart(ex.table("cells")).transform_calculate(
    x="datum.left + 0.004",
    x2="datum.left + datum.width - 0.004",
    y="datum.line + 0.4",
    y2="datum.line + 0.94",
)
names = ex.label("cells", column="name", x=MIDDLE, y="datum.line + 0.22", color="muted", fontSize=11)
texts = ex.label("cells", column="text", x=MIDDLE, y="datum.line + 0.67", fontSize=14)

journey = ex.figure(
    walk,
    chart=ex.canvas(
        boxes.mark_rect(cornerRadius=4).encode(x2="x2", y2="y2", color=FILL),
        (names + texts).encode(opacity=FADE),
        ex.label(text=alt.expr("note"), y=5.25, fontSize=13, baseline="top", lineBreak="\n", lineHeight=18),
        x=(0, 1),
        y=(6.3, 0),
        stretch=True,
        height=370,
    ),
    alt="An advert for a flat in {record}, at the stage “{stage}”. {note}",
)


@ex.claim
def the_pipeline_drops_some_columns_and_halves_the_error_of_the_baseline() -> None:
    facts = quality(fitted())
    assert facts["kept"] < facts["columns"]
    assert facts["test"] < facts["baseline"] / 2
