"""Chapter 7: turning a district's name into numbers. A code, one-hot columns, and a learned embedding."""

import altair as alt
import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import explorable as ex
from features_flats import DISTRICTS, market, matrix, rent_axis, rent_error
from looks import by_kind

NAMES = np.array(DISTRICTS)[:, None]
STEPS = range(1, 61)
# The city has three kinds of district, which differ in the size of their flats as well as in rent.
KINDS = {"Centre": "ADG", "Suburb": "CFI", "Outskirts": "BEH"}
KIND_OF = {letter: kind for kind, letters in KINDS.items() for letter in letters}
USUAL_AREA = {"Centre": 50, "Suburb": 95, "Outskirts": 55}

encoding = ex.choice(["One number", "One-hot"], label="Encoding")
steps = ex.play(STEPS, label="Training steps", per_second=15)


@ex.step
def encode(encoding: str) -> ex.Frame:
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


rents = ex.plot(
    ex.marker("flats", color="muted", size=24, opacity=0.6),
    alt.Chart(ex.table("predicted")).mark_tick(thickness=4, size=24, opacity=1),
    x=ex.axis("district:N", "District", labelAngle=-40, labelOverlap=False),
    y=rent_axis(700, 2100),
    height=280,
)
used = alt.Chart(ex.table("codes")).transform_filter("datum.code > 0 || encoding == 'One number'")
codes = ex.plot(
    used.mark_rect(color=ex.colors.blue_tint),
    ex.label("codes", column="code"),
    x=ex.axis("column:O", "Column that the model sees", labelAngle=0),
    y=ex.axis("district:N", None),
    height=280,
)

one_hot = ex.figure(
    encode,
    chart=[ex.panel(rents, share=1.3, phone_height=215), ex.panel(codes, phone_height=190)],
    readouts=[ex.stat("Test RMSE", "£{test:.0f}", color="orange")],
    alt="Rents in nine districts, with a linear model's predictions. Encoding: {encoding}. Test RMSE: £{test:.0f}.",
)


@ex.step
def learn() -> ex.Frame:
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


BY_KIND = by_kind("kind", list(KINDS), "purple", "green", "gold")
trails = ex.curve(ex.table("places", upto=steps), order=False, color="faint", strokeWidth=1)
places = ex.marker("places", at=steps, size=170, stroke="paper", strokeWidth=1, tooltip=["district:N", "kind:N"])
# The three districts of a kind end up close together, so each has its letter on a different side.
letters = ex.label(
    "places",
    at=steps,
    text=alt.expr("slice(datum.district, 0, 1)"),
    dx=alt.expr("[0, -14, 14][datum.side]"),
    dy=alt.expr("[-14, 6, 6][datum.side]"),
)

embedding = ex.figure(
    learn,
    chart=ex.plot(
        trails.encode(detail="district:N"),
        places.encode(**BY_KIND),
        letters,
        x=ex.axis("x", "First number", padding=24, ticks=5),
        y=ex.axis("y", "Second number", padding=24, ticks=5),
    ),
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
