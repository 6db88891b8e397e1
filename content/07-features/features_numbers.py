"""Chapter 7: three ways to reshape numbers. Scaling, binning and crossing."""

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
from features_flats import LATITUDE, LONGITUDE, USUAL_RENT, hot_spots, market, matrix, rent_axis, rent_error

TEST_RMSE = ex.stat("Test RMSE", "£{test:.0f}", color="orange")

# Scaling

SCALERS = {"Raw": FunctionTransformer, "0 to 1": MinMaxScaler, "z-score": StandardScaler}
NEW_FLAT = {"area": 90, "station": 1000}

scale = ex.choice(list(SCALERS), label="Scaling")


@ex.step
def lookalikes(scale: str) -> ex.Frame:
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


flats = ex.plot(
    ex.marker("flats", color="faint", size=30),
    ex.rule("flats", where="datum.similar", x2=NEW_FLAT["area"], y2=NEW_FLAT["station"], color="blue"),
    ex.marker("flats", where="datum.similar", size=60),
    ex.marker(alt.InlineData([NEW_FLAT]), shape="diamond", color="ink", size=130),
    x=ex.axis("area", "Area (m²)", (15, 125)),
    y=ex.axis("station", "To station (m)", ticks=4),
    height=270,
)
spans = ex.plot(
    alt.Chart(ex.table("spans")).mark_bar(color=ex.colors.muted, size=12).encode(x2="high"),
    ex.label("spans", column="feature", x=alt.value(0), align="left", dy=-15),
    x=ex.axis("low", "Range that the model sees", ticks=4),
    y=alt.Y("feature:N", axis=None),
    height=270,
)

scaling = ex.figure(
    lookalikes,
    chart=[ex.panel(flats, share=1.7, phone_height=230), ex.panel(spans, rescale="x", phone_height=130)],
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
def ages() -> ex.Frame:
    train, test = market(80, "age")
    line = LinearRegression().fit(matrix(train, "age"), train["rent"])
    return {
        "flats": {"age": np.round(train["age"], 1), "rent": np.round(train["rent"])},
        "line": {"age": [0, 120], "rent": np.round(line.predict([[0], [120]]))},
        "unbinned": rent_error(line, matrix(test, "age"), test),
    }


@ex.step
def staircase(bins: int) -> ex.Frame:
    train, test = market(80, "age")
    model = binned_model(bins).fit(matrix(train, "age"), train["rent"])
    edges = model[0].bin_edges_[0]
    rents = model.predict((edges[:-1, None] + edges[1:, None]) / 2)
    return {
        "stairs": {"age": np.round(edges, 1), "rent": np.round([*rents, rents[-1]])},
        "training": rent_error(model, matrix(train, "age"), train),
        "test": rent_error(model, matrix(test, "age"), test),
    }


binning = ex.figure(
    ages,
    staircase,
    chart=ex.plot(
        ex.marker("flats", color="muted", size=30, opacity=0.85),
        ex.curve("line", color="ink", strokeDash=[5, 4], strokeWidth=1.5),
        ex.curve("stairs", interpolate="step-after", strokeWidth=2.5),
        x=ex.axis("age", "Age of building (years)"),
        y=rent_axis(900, 2000),
        height=280,
    ),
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
def city() -> ex.Frame:
    longitude, latitude = np.meshgrid(np.linspace(*LONGITUDE, 40), np.linspace(*LATITUDE, 40))
    return {"truth": ex.Surface(np.round(USUAL_RENT + hot_spots(latitude, longitude), -1), x=LONGITUDE, y=LATITUDE)}


@ex.step
def cells(bands: int, crossed: bool) -> ex.Frame:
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
def by_bands() -> ex.Frame:
    rows = [(count, cross) for count in BANDS for cross in (False, True)]
    return {
        "errors": [
            {"count": count, "cross": cross, "rmse": round(cells(count, cross)["test"], 1)} for count, cross in rows
        ]
    }


def rent_map(surface: str, heading: str, smooth: bool) -> alt.LayerChart:
    return ex.plot(
        ex.heatmap(surface, domain=(1000, 2000), ramp=ex.colors.sequential, legend="Rent (£)", smooth=smooth),
        ex.label(text=heading, x=LONGITUDE[1], y=LATITUDE[1], align="right", dx=-6, dy=14, fontWeight="bold"),
        x=ex.axis("x", "Longitude (°E)", LONGITUDE, ticks=3),
        y=ex.axis("y", "Latitude (°N)", LATITUDE, ticks=2),
        height=300,
    )


model_map = rent_map("predicted", "The model", smooth=False)
crossing = ex.figure(
    city,
    cells,
    chart=[rent_map("truth", "True rents", smooth=True), model_map],
    readouts=[ex.stat("Columns", "{columns}"), TEST_RMSE],
    alt="A map with two dear corners, beside a model's map from {columns} columns. The test RMSE is £{test:.0f}.",
)

KIND = alt.expr("datum.cross ? 'Crossed' : 'Uncrossed'")
errors = ex.plot(
    ex.curve("errors", color="orange").encode(detail="cross:N"),
    ex.marker("errors", where="datum.count == bands && datum.cross == crossed", color="orange"),
    ex.label("errors", text=KIND, where="datum.count == 9", dy=16, color="orange"),
    x=ex.axis("count", "Bands each way", (1, 21)),
    y=ex.axis("rmse", "Test RMSE (£)", (0, 300), ticks=3),
    height=300,
)

cell_size = ex.figure(
    cells,
    by_bands,
    chart=[model_map, ex.panel(errors, pick=ex.pick(x=bands), phone_height=170)],
    readouts=[ex.stat("Columns", "{columns}"), TEST_RMSE],
    alt="With {bands} bands each way and {columns} columns, the test RMSE is £{test:.0f}.",
)


@ex.claim
def only_the_cross_finds_the_dear_corners_and_small_cells_overfit() -> None:
    best = crossing.at(bands=6, crossed=True)["test"]
    assert all(crossing.at(bands=bands, crossed=False)["test"] > 1.8 * best for bands in BANDS)
    assert crossing.at(bands=20, crossed=True)["test"] > 1.3 * best
