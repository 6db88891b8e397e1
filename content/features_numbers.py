"""Chapter 7: three ways to reshape numbers. Scaling, binning and crossing."""

from typing import Any

import altair as alt
import numpy as np
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    MinMaxScaler,
    PolynomialFeatures,
    StandardScaler,
)

import explorable as ex
from features_flats import LATITUDE, LONGITUDE, USUAL_RENT, Frame, hot_spots, market, matrix, rent_axis, rent_error

TEST_RMSE = ex.stat("Test RMSE", "£{test:.0f}", color="orange")

# Scaling

SCALERS = {"Raw": FunctionTransformer, "0 to 1": MinMaxScaler, "z-score": StandardScaler}
NEW_FLAT = {"area": 90, "station": 1000}

scale = ex.choice(list(SCALERS), label="Scaling")


@ex.step
def lookalikes(scale: str) -> Frame:
    train, test = market(100, "area", "station")
    scaler = SCALERS[scale]()
    scaled = scaler.fit_transform(matrix(train, "area", "station"))
    model = KNeighborsRegressor(n_neighbors=5).fit(scaled, train["rent"])
    nearest = model.kneighbors(scaler.transform(np.array([list(NEW_FLAT.values())])), return_distance=False)[0]
    return {
        "flats": {name: np.round(train[name]) for name in NEW_FLAT} | {"similar": np.isin(range(100), nearest)},
        "spans": {"feature": ["Area", "To station"], "low": scaled.min(axis=0), "high": scaled.max(axis=0)},
        "smallest": train["area"][nearest].min(),
        "largest": train["area"][nearest].max(),
        "test": rent_error(model, scaler.transform(matrix(test, "area", "station")), test),
    }


place: dict[str, Any] = {
    "x": alt.X("area:Q", title="Area (m²)", scale=alt.Scale(domain=[15, 125], nice=False)),
    "y": alt.Y("station:Q", title="To station (m)", axis=alt.Axis(tickCount=4)),
}
flats = alt.Chart(ex.table("flats"), height=270).encode(**place)
similar = flats.transform_filter("datum.similar")
new_flat = alt.Chart(alt.InlineData(values=[NEW_FLAT])).encode(**place)
spans = alt.Chart(ex.table("spans"), height=270).encode(
    x=alt.X("low:Q", title="Range that the model sees", axis=alt.Axis(tickCount=4)),
    y=alt.Y("feature:N", axis=None),
)

scaling = ex.figure(
    lookalikes,
    chart=[
        ex.panel(
            flats.mark_circle(color=ex.colors.faint, size=30, opacity=1)
            + similar.mark_rule(color=ex.colors.blue).encode(
                x2=alt.datum(NEW_FLAT["area"]), y2=alt.datum(NEW_FLAT["station"])
            )
            + similar.mark_circle(color=ex.colors.blue, size=60, opacity=1)
            + new_flat.mark_point(shape="diamond", filled=True, color=ex.colors.ink, size=130, opacity=1),
            share=1.7,
            phone_height=230,
        ),
        ex.panel(
            spans.mark_bar(color=ex.colors.muted, size=12).encode(x2="high")
            + spans.mark_text(align="left", dy=-15, color=ex.colors.ink).encode(x=alt.value(0), text="feature:N"),
            rescale="x",
            phone_height=130,
        ),
    ],
    readouts=[ex.stat("Similar flats", "{smallest:.0f} to {largest:.0f} m²", color="blue"), TEST_RMSE],
    alt="Scaling: {scale}. The five most similar flats have {smallest:.0f} to {largest:.0f} m², and the test RMSE is "
    "£{test:.0f}.",
)


@ex.claim
def either_scaling_finds_flats_of_like_size_and_halves_the_error() -> None:
    raw = scaling.at(scale="Raw")
    for frame in scaling.at(scale="0 to 1"), scaling.at(scale="z-score"):
        assert frame["largest"] - frame["smallest"] < (raw["largest"] - raw["smallest"]) / 2
        assert frame["test"] < 0.6 * raw["test"]


# Binning

BINS = range(2, 61)

bins = ex.slider(BINS, default=4, label="Bins")


def binned_model(bins: int, crossed: bool = False) -> Pipeline:
    """A linear model on equal bins. The tiny penalty gives a bin with no training rows a weight of 0."""
    cross = [PolynomialFeatures(2, interaction_only=True, include_bias=False)] if crossed else []
    return make_pipeline(KBinsDiscretizer(bins, encode="onehot-dense", strategy="uniform"), *cross, Ridge(alpha=1e-3))


@ex.step
def ages() -> Frame:
    train, test = market(80, "age")
    line = LinearRegression().fit(matrix(train, "age"), train["rent"])
    return {
        "flats": {"age": np.round(train["age"], 1), "rent": np.round(train["rent"])},
        "line": {"age": [0, 120], "rent": np.round(line.predict([[0], [120]]))},
        "unbinned": rent_error(line, matrix(test, "age"), test),
    }


@ex.step
def staircase(bins: int) -> Frame:
    train, test = market(80, "age")
    model = binned_model(bins).fit(matrix(train, "age"), train["rent"])
    edges = model[0].bin_edges_[0]
    rents = model.predict((edges[:-1, None] + edges[1:, None]) / 2)
    return {
        "stairs": {"age": np.round(edges, 1), "rent": np.round([*rents, rents[-1]])},
        "training": rent_error(model, matrix(train, "age"), train),
        "test": rent_error(model, matrix(test, "age"), test),
    }


by_age: dict[str, Any] = {"x": alt.X("age:Q", title="Age of building (years)"), "y": rent_axis(900, 2000)}

binning = ex.figure(
    ages,
    staircase,
    chart=alt.layer(
        alt.Chart(ex.table("flats")).mark_circle(color=ex.colors.muted, size=30),
        alt.Chart(ex.table("line")).mark_line(color=ex.colors.ink, strokeDash=[5, 4], strokeWidth=1.5),
        alt.Chart(ex.table("stairs")).mark_line(color=ex.colors.blue, interpolate="step-after", strokeWidth=2.5),
        height=280,
    ).encode(**by_age),
    readouts=[ex.stat("Training RMSE", "£{training:.0f}", color="blue"), TEST_RMSE],
    alt="A staircase of {bins} steps through a U-shaped cloud of rents. Its test RMSE is £{test:.0f}.",
)


@ex.claim
def ten_bins_halve_the_error_of_the_line_and_sixty_overfit() -> None:
    ten, sixty = binning.at(bins=10), binning.at(bins=60)
    assert ten["test"] < 0.55 * ten["unbinned"]
    assert sixty["training"] < ten["training"] and sixty["test"] > 1.2 * ten["test"]


# Crossing

BANDS = range(2, 21)

bands = ex.slider(BANDS, default=6, label="Bands each way")
crossed = ex.toggle(label="Cross them")


@ex.step
def city() -> Frame:
    longitude, latitude = np.meshgrid(np.linspace(*LONGITUDE, 40), np.linspace(*LATITUDE, 40))
    return {"truth": ex.Surface(np.round(USUAL_RENT + hot_spots(latitude, longitude), -1), x=LONGITUDE, y=LATITUDE)}


@ex.step
def cells(bands: int, crossed: bool) -> Frame:
    train, test = market(300, "location")
    model = binned_model(bands, crossed).fit(matrix(train, "longitude", "latitude"), train["rent"])
    across, up = ((edges[:-1] + edges[1:]) / 2 for edges in model[0].bin_edges_)
    rents = model.predict(np.dstack(np.meshgrid(across, up)).reshape(-1, 2)).reshape(bands, bands)
    return {
        "predicted": ex.Surface(np.round(rents), x=(across[0], across[-1]), y=(up[0], up[-1])),
        "columns": 2 * bands + crossed * bands**2,
        "test": rent_error(model, matrix(test, "longitude", "latitude"), test),
    }


@ex.step
def by_bands() -> Frame:
    rows = [(count, cross) for count in BANDS for cross in (False, True)]
    return {
        "errors": [
            {"count": count, "cross": cross, "rmse": round(cells(count, cross)["test"], 1)} for count, cross in rows
        ]
    }


def rent_map(surface: str, heading: str, smooth: bool) -> alt.LayerChart:
    corner = alt.Chart(alt.InlineData(values=[{"longitude": LONGITUDE[1], "latitude": LATITUDE[1]}]))
    label = corner.mark_text(text=heading, align="right", dx=-6, dy=14, fontWeight="bold", color=ex.colors.ink).encode(
        x=alt.X("longitude:Q", title="Longitude (°E)", scale=alt.Scale(domain=LONGITUDE, nice=False)).axis(tickCount=3),
        y=alt.Y("latitude:Q", title="Latitude (°N)", scale=alt.Scale(domain=LATITUDE, nice=False)).axis(tickCount=2),
    )
    colours = ex.heatmap(surface, domain=(1000, 2000), ramp=ex.colors.sequential, legend="Rent (£)", smooth=smooth)
    return alt.LayerChart(layer=[colours, label], height=300)


crossing = ex.figure(
    city,
    cells,
    chart=[rent_map("truth", "True rents", smooth=True), rent_map("predicted", "The model", smooth=False)],
    readouts=[ex.stat("Columns", "{columns}"), TEST_RMSE],
    alt="A map with two dear corners, beside a model's map from {columns} columns. The test RMSE is £{test:.0f}.",
)


errors = alt.Chart(ex.table("errors"), height=300).encode(
    x=alt.X("count:Q", title="Bands each way", scale=alt.Scale(domain=[1, 21], nice=False)),
    y=alt.Y("rmse:Q", title="Test RMSE (£)", scale=alt.Scale(domain=[0, 300]), axis=alt.Axis(tickCount=3)),
    detail="cross:N",
)

cell_size = ex.figure(
    cells,
    by_bands,
    chart=[
        rent_map("predicted", "The model", smooth=False),
        ex.panel(
            errors.mark_line(color=ex.colors.orange)
            + errors.transform_filter("datum.count == bands && datum.cross == crossed").mark_circle(
                color=ex.colors.orange, size=100, opacity=1
            )
            + errors.transform_filter("datum.count == 9")
            .transform_calculate(words="datum.cross ? 'Crossed' : 'Uncrossed'")
            .mark_text(dy=16, color=ex.colors.orange)
            .encode(text="words:N"),
            pick=ex.pick(x=bands),
            phone_height=170,
        ),
    ],
    readouts=[ex.stat("Columns", "{columns}"), TEST_RMSE],
    alt="With {bands} bands each way and {columns} columns, the test RMSE is £{test:.0f}.",
)


@ex.claim
def only_the_cross_finds_the_dear_corners_and_small_cells_overfit() -> None:
    best = crossing.at(bands=6, crossed=True)["test"]
    assert all(crossing.at(bands=bands, crossed=False)["test"] > 1.8 * best for bands in BANDS)
    assert crossing.at(bands=20, crossed=True)["test"] > 1.3 * best
