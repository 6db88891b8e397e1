"""Chapter 7: turning a district's name into numbers. A code, one-hot columns, and a learned embedding."""

from typing import Any

import altair as alt
import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import explorable as ex
from features_flats import DISTRICTS, Frame, market, matrix, rent_axis, rent_error

NAMES = np.array(DISTRICTS)[:, None]
STEPS = range(1, 61)
# The city has three kinds of district, which differ in the size of their flats as well as in rent.
KINDS = {"Centre": "ADG", "Suburb": "CFI", "Outskirts": "BEH"}
KIND_OF = {letter: kind for kind, letters in KINDS.items() for letter in letters}
USUAL_AREA = {"Centre": 50, "Suburb": 95, "Outskirts": 55}

encoding = ex.choice(["One number", "One-hot"], label="Encoding")
steps = ex.play(STEPS, label="Training steps", per_second=15)


@ex.step
def encode(encoding: str) -> Frame:
    train, test = market(90, "district")
    encoder = OneHotEncoder(sparse_output=False) if encoding == "One-hot" else OrdinalEncoder()
    model = make_pipeline(encoder, LinearRegression()).fit(matrix(train, "district"), train["rent"])
    return {
        "flats": {"district": train["district"], "rent": np.round(train["rent"])},
        "predicted": {"district": DISTRICTS, "rent": np.round(model.predict(NAMES))},
        "codes": [
            {"district": district, "column": column, "code": int(code)}
            for district, codes in zip(DISTRICTS, encoder.transform(NAMES), strict=True)
            for column, code in enumerate(codes, start=1)
        ],
        "test": rent_error(model, matrix(test, "district"), test),
    }


by_district: dict[str, Any] = {
    "x": alt.X("district:N", title="District", axis=alt.Axis(labelAngle=-40, labelOverlap=False)),
    "y": rent_axis(700, 2100),
}
codes = alt.Chart(ex.table("codes"), height=280).encode(
    x=alt.X("column:O", title="Column that the model sees", axis=alt.Axis(labelAngle=0)),
    y=alt.Y("district:N", title=None),
)

one_hot = ex.figure(
    encode,
    chart=[
        ex.panel(
            alt.layer(
                alt.Chart(ex.table("flats")).mark_circle(color=ex.colors.muted, size=24, opacity=0.6),
                alt.Chart(ex.table("predicted")).mark_tick(color=ex.colors.blue, thickness=4, size=24, opacity=1),
                height=280,
            ).encode(**by_district),
            share=1.3,
            phone_height=215,
        ),
        ex.panel(
            codes.transform_filter("datum.code > 0 || encoding == 'One number'").mark_rect(color=ex.colors.blue_tint)
            + codes.mark_text(color=ex.colors.ink).encode(text="code:Q"),
            phone_height=190,
        ),
    ],
    readouts=[ex.stat("Test RMSE", "£{test:.0f}", color="orange")],
    alt="Rents in nine districts, with a linear model's predictions. Encoding: {encoding}. Test RMSE: £{test:.0f}.",
)


@ex.step
def learn() -> Frame:
    """One-hot columns feed two numbers, which feed the predictions. The first set of weights is the embedding."""
    train, _ = market(90, "district")
    usual = np.array([USUAL_AREA[KIND_OF[district[0]]] for district in train["district"]])
    area = np.random.default_rng(0).normal(usual, 10)
    targets = StandardScaler().fit_transform(np.column_stack([train["rent"], area]))
    columns = OneHotEncoder(sparse_output=False).fit_transform(matrix(train, "district"))

    model = MLPRegressor(
        hidden_layer_sizes=[2], activation="identity", solver="sgd", learning_rate_init=0.4, momentum=0, random_state=0
    )
    rows = []
    for step in STEPS:
        model.partial_fit(columns, targets)
        for district, (x, y) in zip(DISTRICTS, np.round(model.coefs_[0], 3), strict=True):
            kind = KIND_OF[district[0]]
            side = KINDS[kind].index(district[0])
            rows.append({"steps": step, "district": district, "kind": kind, "side": side, "x": x, "y": y})
    return {"places": rows}


places = alt.Chart(ex.table("places", at=steps), height=320).encode(
    x=alt.X("x:Q", title="First number", scale=alt.Scale(padding=24, nice=False), axis=alt.Axis(tickCount=5)),
    y=alt.Y("y:Q", title="Second number", scale=alt.Scale(padding=24, nice=False), axis=alt.Axis(tickCount=5)),
)
trails = alt.Chart(ex.table("places", upto=steps)).encode(x="x:Q", y="y:Q", detail="district:N", order="steps:Q")

embedding = ex.figure(
    learn,
    chart=trails.mark_line(color=ex.colors.faint, strokeWidth=1)
    + places.mark_point(filled=True, size=170, opacity=1, stroke=ex.colors.paper, strokeWidth=1).encode(
        color=alt.Color("kind:N", legend=None).scale(
            domain=list(KINDS), range=[ex.colors.purple, ex.colors.green, ex.colors.gold]
        ),
        shape=alt.Shape("kind:N", legend=None).scale(domain=list(KINDS), range=["circle", "square", "triangle"]),
        tooltip=["district:N", "kind:N"],
    )
    + places.transform_calculate(letter="slice(datum.district, 0, 1)")
    # The three districts of a kind end up close together, so each has its letter on a different side.
    .mark_text(color=ex.colors.ink, dx=alt.expr("[0, -14, 14][datum.side]"), dy=alt.expr("[-14, 6, 6][datum.side]"))
    .encode(text="letter:N"),
    alt="Nine districts placed by their two learned numbers, after {steps:# training step|# training steps}. "
    "They end in three groups.",
)


@ex.claim
def one_hot_cuts_the_error_to_a_third() -> None:
    assert one_hot.at(encoding="One-hot")["test"] < one_hot.at(encoding="One number")["test"] / 3


@ex.claim
def districts_start_mixed_and_end_beside_their_own_kind() -> None:
    table = embedding.at()["places"]
    points = np.column_stack([table["x"], table["y"]]).reshape(len(STEPS), len(DISTRICTS), 2)
    kinds = np.array(table["kind"][: len(DISTRICTS)])
    alike = kinds[:, None] == kinds
    start, end = (np.linalg.norm(points[step][:, None] - points[step], axis=2) for step in (0, -1))
    assert start[alike].max() > start[~alike].min()
    assert end[alike].max() < end[~alike].min()
