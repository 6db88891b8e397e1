"""Chapter 7: which columns to keep. Two ways to rank them, and LASSO, which chooses as it fits."""

from typing import Any

import altair as alt
import numpy as np
from sklearn.feature_selection import mutual_info_regression, r_regression
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import explorable as ex
from features_flats import Flats, Floats, market, matrix, rent_error
from looks import either

REAL = ["Area", "Rooms", "Station", "Age"]
JUNK = [f"Junk {number}" for number in range(1, 9)]
COLUMNS = REAL + JUNK
STRENGTHS = [float(f"{strength:.2g}") for strength in np.geomspace(1, 400, 41)]

measure = ex.choice(["Correlation", "Mutual information"], label="Rank by")
keep = ex.slider(range(1, len(COLUMNS) + 1), default=3, label="Columns kept")
strength = ex.slider(STRENGTHS, label="Strength λ", format="g")


def with_junk(sets: tuple[Flats, Flats]) -> list[Floats]:
    rng = np.random.default_rng(1)
    real = [matrix(flats, *map(str.lower, REAL)) for flats in sets]
    return [np.hstack([columns, rng.normal(size=(len(columns), len(JUNK)))]) for columns in real]


@ex.step
def rank(measure: str) -> ex.Frame:
    train, test = market(300, "area", "station", "age")
    x, x_test = with_junk((train, test))
    if measure == "Correlation":
        scores = np.abs(r_regression(x, train["rent"]))
    else:
        scores = mutual_info_regression(x, train["rent"], n_neighbors=10, random_state=0)
    order = np.argsort(-scores, kind="stable")

    errors = []
    for count in range(1, len(COLUMNS) + 1):
        # Squares and products let the model bend, so that it can use age if it is given it.
        model = make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression())
        errors.append(rent_error(model.fit(x[:, order[:count]], train["rent"]), x_test[:, order[:count]], test))
    return {
        "ranks": {
            "keep": range(1, len(COLUMNS) + 1),
            "column": np.take(COLUMNS, order),
            "score": np.round(scores[order], 3),
            "test": errors,
        }
    }


@ex.step
def shrink() -> ex.Frame:
    train, test = market(40, "area", "station")
    x, x_test = with_junk((train, test))
    weights: list[dict[str, Any]] = []
    path: list[dict[str, Any]] = []
    for strength in STRENGTHS:
        model = make_pipeline(StandardScaler(), Lasso(strength, tol=1e-10, max_iter=100_000)).fit(x, train["rent"])
        weights += [
            {"strength": strength, "column": column, "weight": round(weight, 1) + 0.0}
            for column, weight in zip(COLUMNS, model[-1].coef_, strict=True)
        ]
        error = rent_error(model, x_test, test)
        path.append({"strength": strength, "kept": np.count_nonzero(model[-1].coef_), "test": error})
    best = min(path, key=lambda row: row["test"])
    return {"weights": weights, "path": path, "rows": len(x), "best": best["strength"]}


def error_panel(table: str, control: ex.Control, x: Any) -> Any:
    y = ex.axis("test", "Test RMSE (£)", ticks=4)
    errors = ex.plot(ex.curve(table, at=control, color="orange"), x=x, y=y, height=290)
    return ex.panel(errors, pick=ex.pick(x=control), phone_height=150)


ranks = alt.Chart(ex.table("ranks"), height=290).encode(
    x=ex.axis("score", "Score", ticks=4),
    y=alt.Y("column:N", title=None, sort=None),
    color=either("datum.keep <= keep", "blue", "faint"),
)

ranking = ex.figure(
    rank,
    chart=[
        ex.panel(ranks.mark_bar(), rescale="y", phone_height=225),
        error_panel("ranks", keep, ex.axis("keep", "Columns kept", (0.5, 12.5))),
    ],
    readouts=[ex.stat("Test RMSE", "£{ranks.test:.0f}", color="orange")],
    alt="Twelve columns ranked by {measure}. A model on the top {keep} has a test RMSE of £{ranks.test:.0f}.",
)

weights = ex.plot(
    alt.Chart(ex.table("weights", at=strength)).mark_bar(),
    ex.label("weights", at=strength, text="0", where="datum.weight == 0", color="muted"),
    x=ex.axis("weight", "Weight (£ per z-score)", ticks=4),
    y=ex.axis("column:N", None, COLUMNS),
    height=290,
)

lasso = ex.figure(
    shrink,
    chart=[
        ex.panel(weights, phone_height=225),
        error_panel("path", strength, ex.axis("strength", "Strength λ", (0.9, 450), scale="log", ticks=[1, 10, 100])),
    ],
    readouts=[
        ex.stat("Columns kept", "{path.kept}", color="blue"),
        ex.stat("Test RMSE", "£{path.test:.0f}", color="orange"),
    ],
    alt="At strength {strength}, LASSO keeps {path.kept} of 12 columns and has a test RMSE of £{path.test:.0f}.",
)


@ex.claim
def correlation_overlooks_age_and_mutual_information_finds_it() -> None:
    straight, general = (ranking.at(measure=measure)["ranks"] for measure in ("Correlation", "Mutual information"))
    assert straight["score"][straight["column"].index("Age")] < 0.2
    assert "Age" in general["column"][:3] and "Age" not in straight["column"][:3]
    assert general["test"][2] < 0.8 * straight["test"][2]


@ex.claim
def rooms_rank_second_yet_add_nothing_and_junk_does_harm() -> None:
    for measure in "Correlation", "Mutual information":
        ranks = ranking.at(measure=measure)["ranks"]
        assert ranks["column"][:2] == ["Area", "Rooms"]
        assert ranks["test"][1] > 0.98 * ranks["test"][0]
        assert ranks["test"][-1] > ranks["test"][3]


@ex.claim
def lasso_drops_most_junk_first_and_everything_in_the_end() -> None:
    frame = lasso.at()
    path, best = frame["path"], STRENGTHS.index(frame["best"])
    weights = np.reshape(frame["weights"]["weight"], (len(STRENGTHS), len(COLUMNS)))
    junk_kept = np.count_nonzero(weights[:, len(REAL) :], axis=1)
    assert junk_kept[0] > len(JUNK) / 2 > junk_kept[best]
    assert weights[best, REAL.index("Area")] > 0 > weights[best, REAL.index("Station")]
    assert path["test"][best] < path["test"][0]
    assert path["kept"][-1] == 0
