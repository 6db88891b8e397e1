"""Chapter 7: adverts that leave out the floor area, and what a linear model can do about it."""

from functools import partial

import altair as alt
import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

import explorable as ex
from features_flats import Flats, Floats, market, matrix, rent_axis
from looks import either

METHODS = ["Drop", "Mean", "Median", "Model"]
MARGIN = 5  # m², to the left of the smallest flat

reason = ex.choice(["At random", "Small flats"], label="Missing")
method = ex.choice(METHODS, default="Mean", label="Remedy")
indicator = ex.toggle(label="Indicator column")


def hide_areas(flats: Flats, reason: str, rng: np.random.Generator) -> Flats:
    """About a third go missing either way."""
    chance = 1 / 3 if reason == "At random" else 1 / (1 + np.exp((flats["area"] - 53) / 6))
    return flats | {"area": np.where(rng.random(len(flats["area"])) < chance, np.nan, flats["area"])}


def impute(train: Flats, flats: Flats, method: str) -> Floats:
    """The areas of `flats`, with the gaps filled by what can be learned from the training rows."""
    if method == "Model":
        known = ~np.isnan(train["area"])
        from_rooms = LinearRegression().fit(matrix(train, "rooms")[known], train["area"][known])
        return np.where(np.isnan(flats["area"]), from_rooms.predict(matrix(flats, "rooms")), flats["area"])
    imputer = SimpleImputer(strategy=method.lower()).fit(matrix(train, "area"))
    filled: Floats = imputer.transform(matrix(flats, "area"))[:, 0]
    return filled


def predict_rent(train: Flats, flats: Flats, method: str, indicator: bool) -> Floats:
    if method == "Drop":
        known = ~np.isnan(train["area"])
        kept = matrix(train, "area")[known], train["rent"][known]
        areas = np.nan_to_num(matrix(flats, "area"))
        # A test flat cannot be dropped: it still needs a price. Without an area it gets the baseline.
        baseline, line = DummyRegressor().fit(*kept), LinearRegression().fit(*kept)
        prices: Floats = np.where(np.isnan(flats["area"]), baseline.predict(areas), line.predict(areas))
        return prices

    def features(rows: Flats) -> Floats:
        return np.column_stack([impute(train, rows, method), *([np.isnan(rows["area"])] if indicator else [])])

    rents: Floats = LinearRegression().fit(features(train), train["rent"]).predict(features(flats))
    return rents


@ex.step
def adverts(reason: str) -> list[Flats]:
    rng = np.random.default_rng(1)
    return [hide_areas(flats, reason, rng) for flats in market(100, "area")]


@ex.step
def repair(adverts: list[Flats], method: str, indicator: bool) -> ex.Frame:
    train, _ = adverts
    missing = np.isnan(train["area"])
    area = train["area"] if method == "Drop" else impute(train, train, method)
    ends = {"area": np.array([20.0, 120.0]), "rooms": np.ones(2)}
    return {
        "flats": {
            "area": np.round(area, 1),
            "rent": np.round(train["rent"]),
            "missing": missing,
            "predicted": np.round(predict_rent(train, train, method, indicator)),
        },
        "line": {"area": ends["area"], "rent": np.round(predict_rent(train, ends, method, indicator))},
        "rows": int((~np.isnan(area)).sum()),
    }


@ex.step
def compare(adverts: list[Flats], indicator: bool) -> ex.Frame:
    train, test = adverts
    errors = [root_mean_squared_error(test["rent"], predict_rent(train, test, each, indicator)) for each in METHODS]
    return {"errors": {"remedy": METHODS, "test": np.round(errors)}}


# A dropped flat has no area to be drawn at, so it waits in the margin.
filled = partial(ex.marker, "flats", where="datum.missing", x=f"method == 'Drop' ? {MARGIN} : datum.area")
rents = ex.plot(
    ex.marker("flats", where="!datum.missing", color="muted", size=28, opacity=0.85),
    filled(shape="square", color="purple", size=30, opacity=0.7),
    ex.curve("line", strokeWidth=2.5),
    filled(y="predicted", shape="diamond", stroke="paper", size=130),
    ex.label(text="↓ Dropped: no area", x=2, y=2120, where="method == 'Drop'", align="left", color="purple"),
    x=ex.axis("area", "Area (m²)", (0, 125), ticks=range(20, 121, 20)),
    y=rent_axis(600, 2200),
    height=280,
)
bars = alt.Chart(ex.table("errors")).mark_bar(color=ex.colors.orange, size=16)
remedies = ex.plot(
    bars.encode(opacity=either("datum.remedy == method", 1, 0.3)),
    ex.label("errors", column="test", align="left", dx=4),
    x=ex.axis("test", "Test RMSE (£)", (0, 450), ticks=4),
    y=ex.axis("remedy:N", None, METHODS),
    height=280,
)

gaps = ex.figure(
    repair,
    compare,
    chart=[ex.panel(rents, share=1.6, phone_height=220), ex.panel(remedies, phone_height=130)],
    alt="Rent against area, with a line fitted to {rows} rows, and the test error of each remedy. Areas missing: "
    "{reason}. Remedy shown: {method}.",
)


def errors_when(reason: str, indicator: bool) -> dict[str, float]:
    return dict(zip(METHODS, gaps.at(reason=reason, indicator=indicator)["errors"]["test"], strict=True))


@ex.claim
def at_random_a_model_imputes_best_and_the_indicator_adds_nothing() -> None:
    plain, flagged = errors_when("At random", False), errors_when("At random", True)
    assert plain["Model"] < 0.85 * min(plain["Drop"], plain["Mean"], plain["Median"])
    assert np.isclose(plain["Mean"], plain["Median"], rtol=0.03)
    assert np.allclose(list(plain.values()), list(flagged.values()), rtol=0.05)


@ex.claim
def dropped_flats_get_the_mean_rent_of_those_that_are_kept() -> None:
    flats = gaps.at(method="Drop")["flats"]
    missing = np.array(flats["missing"])
    assert np.allclose(np.compress(missing, flats["predicted"]), np.compress(~missing, flats["rent"]).mean(), atol=1)


@ex.claim
def when_small_flats_hide_dropping_is_worst_and_the_indicator_halves_the_error() -> None:
    plain, flagged = errors_when("Small flats", False), errors_when("Small flats", True)
    assert plain["Drop"] == max(plain.values())
    assert plain["Mean"] > errors_when("At random", False)["Mean"]
    assert flagged["Mean"] < 0.5 * plain["Mean"]


@ex.claim
def the_indicator_moves_the_predictions_down_to_the_small_flats() -> None:
    plain, flagged = (gaps.at(reason="Small flats", method="Mean", indicator=on)["flats"] for on in (False, True))
    missing = plain["missing"]
    usual = np.compress(missing, plain["rent"]).mean()
    assert np.compress(missing, plain["predicted"]).min() > usual + 200
    assert np.allclose(np.compress(missing, flagged["predicted"]), usual, atol=2)
