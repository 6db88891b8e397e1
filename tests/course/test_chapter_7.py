"""Each figure's numbers, worked out again with numpy alone."""

import numpy as np
import pytest

import features_categories as categories
import features_missing as missing
import features_numbers as numbers
import features_pipeline as pipeline
import features_selection as selection
from features_flats import DISTRICTS, EFFECTS, market, matrix


def rmse(y, predicted):
    return np.sqrt(np.mean((y - predicted) ** 2))


def bin_of(values, count):
    return np.minimum((count * (values - values.min()) / np.ptp(values)).astype(int), count - 1)


@pytest.mark.parametrize(("scale", "unit"), [("Raw", lambda x, axis: 1), ("0 to 1", np.ptp), ("z-score", np.std)])
def test_the_similar_flats_are_the_nearest_after_scaling(scale, unit):
    train, test = market(100, "area", "station")
    x = matrix(train, "area", "station")

    def nearest(flat):
        return np.linalg.norm((x - flat) / unit(x, axis=0), axis=1).argsort()[:5]

    frame = numbers.scaling.at(scale=scale)
    predicted = [train["rent"][nearest(flat)].mean() for flat in matrix(test, "area", "station")]
    assert set(np.flatnonzero(frame["flats"]["similar"])) == set(nearest([90, 1000]))
    assert frame["test"] == pytest.approx(rmse(test["rent"], predicted))


def test_one_hot_predicts_each_district_s_mean_and_a_code_draws_a_line():
    train, _ = market(90, "district")
    means = [train["rent"][train["district"] == district].mean() for district in DISTRICTS]
    line = np.polyfit([DISTRICTS.index(district) for district in train["district"]], train["rent"], 1)
    one_hot, coded = (categories.one_hot.at(encoding=encoding) for encoding in ("One-hot", "One number"))

    assert one_hot["predicted"]["rent"] == pytest.approx(means, abs=0.51)
    assert one_hot["codes"]["code"] == np.eye(9).ravel().tolist()
    assert coded["predicted"]["rent"] == pytest.approx(np.polyval(line, range(9)), abs=0.51)


def test_the_embedding_learns_the_rents():
    train, _ = market(90, "district")
    means = np.array([train["rent"][train["district"] == district].mean() for district in DISTRICTS])
    places = categories.embedding.at()["places"]
    learned = np.column_stack([places["x"][-9:], places["y"][-9:], np.ones(9)])
    assert rmse(means, learned @ np.linalg.lstsq(learned, means)[0]) < 0.1 * means.std()


@pytest.mark.parametrize("bins", [2, 10, 60])
def test_each_stair_is_the_mean_of_its_bin_and_an_empty_bin_is_middling(bins):
    train, _ = market(80, "age")
    place = bin_of(train["age"], bins)
    means = {each: train["rent"][place == each].mean() for each in set(place)}
    expected = [means.get(each, np.mean(list(means.values()))) for each in range(bins)]
    assert numbers.binning.at(bins=bins)["stairs"]["rent"][:-1] == pytest.approx(expected, abs=1.5)


def test_a_crossed_map_holds_each_cell_s_mean_with_north_up():
    train, _ = market(300, "location")
    row, column = bin_of(train["latitude"], 5), bin_of(train["longitude"], 5)
    means = [[train["rent"][(row == up) & (column == across)].mean() for across in range(5)] for up in range(5)]
    frame = numbers.crossing.at(bands=5, crossed=True)
    assert frame["predicted"].values == pytest.approx(np.array(means), abs=1)
    assert frame["columns"] == 5 + 5 + 25


def test_an_uncrossed_map_only_adds_a_row_to_a_column():
    rents = numbers.crossing.at(bands=5, crossed=False)["predicted"].values
    assert np.ptp(rents) > 100
    assert rents == pytest.approx(rents[:, :1] + rents[:1] - rents[0, 0], abs=2)


@pytest.mark.parametrize("indicator", [False, True])
@pytest.mark.parametrize("reason", ["At random", "Small flats"])
def test_every_remedy_learns_from_the_training_rows_and_prices_every_test_flat(reason, indicator):
    train, test = missing.adverts(reason)
    known, gap = ~np.isnan(train["area"]), np.isnan(test["area"])
    area, rent = train["area"][known], train["rent"][known]
    from_rooms = np.polyfit(train["rooms"][known], area, 1)
    expected = [rmse(test["rent"], np.where(gap, rent.mean(), np.polyval(np.polyfit(area, rent, 1), test["area"])))]
    for fill in [area.mean()], [np.median(area)], from_rooms:
        x, x_test = (
            np.column_stack([np.where(hidden, np.polyval(fill, flats["rooms"]), flats["area"]), hidden * indicator])
            for flats, hidden in [(train, ~known), (test, gap)]
        )
        weights = np.linalg.lstsq(x - x.mean(axis=0), train["rent"])[0]
        expected.append(rmse(test["rent"], (x_test - x.mean(axis=0)) @ weights + train["rent"].mean()))

    assert 0.25 < gap.mean() < 0.42
    assert missing.gaps.at(reason=reason, indicator=indicator)["errors"]["test"] == pytest.approx(expected, abs=0.51)


def test_columns_are_ranked_by_the_size_of_their_correlation():
    train, test = market(300, "area", "station", "age")
    sizes = np.abs(np.corrcoef(selection.with_junk((train, test))[0].T, train["rent"])[-1, :-1])
    ranks = selection.ranking.at(measure="Correlation")["ranks"]
    assert ranks["score"] == sorted(ranks["score"], reverse=True)
    assert ranks["score"] == pytest.approx([sizes[selection.COLUMNS.index(name)] for name in ranks["column"]], abs=1e-3)


def test_lasso_s_weights_minimise_the_loss_that_the_chapter_states():
    """At the minimum, the slope of half the MSE balances λ for each kept weight, and is weaker for the others."""
    frame = selection.lasso.at()
    train, test = market(frame["rows"], "area", "station")
    x = selection.with_junk((train, test))[0]
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    path = np.reshape(frame["weights"]["weight"], (-1, len(selection.COLUMNS)))
    for strength, weights in zip(selection.STRENGTHS, path, strict=True):
        pull = z.T @ (train["rent"] - z @ weights) / len(z)
        assert pull[weights != 0] == pytest.approx(strength * np.sign(weights[weights != 0]), abs=0.2)
        assert (np.abs(pull) < strength + 0.2).all()


@pytest.fixture(scope="module")
def fitted():
    return pipeline.fitted()


def stages(fitted, record):
    return dict(zip(pipeline.NOTES, pipeline.walk(fitted, record, list(pipeline.NOTES)), strict=True))


def number(cell):
    return float(cell["text"].replace("−", "-"))


@pytest.mark.parametrize(
    ("record", "ones"),
    [
        ("Dock", ["area missing", "100–120", "D", "NW", "balcony", "bright", "cosy"]),
        ("Elm", ["40–60", "E", "S", "garden", "quiet"]),
    ],
)
def test_a_record_s_ones_fall_under_the_right_names(fitted, record, ones):
    cells = stages(fitted, record)["Find words"]["cells"][2:]
    assert [cell["name"] for cell in cells if cell["text"] == "1"] == ones
    assert {cell["text"] for cell in cells} == {"0", "1"}


def test_gaps_and_scales_come_from_the_training_rows(fitted):
    train = missing.hide_areas(market(600, *EFFECTS)[0], "Small flats", np.random.default_rng(1))
    frames = stages(fitted, "Dock")
    assert frames["Raw record"]["cells"][0]["text"] == "?"
    assert frames["Fill gaps"]["cells"][0]["text"] == f"{np.nanmean(train['area']):.0f} m²"
    z_score = (350 - train["station"].mean()) / train["station"].std()
    assert [number(cell) for cell in frames["Scale"]["cells"][:2]] == pytest.approx([0, z_score], abs=0.0051)


@pytest.mark.parametrize("record", pipeline.RECORDS)
def test_the_numbers_left_on_screen_give_the_printed_rent(fitted, record):
    frame, lasso = stages(fitted, record)["Predict"], fitted["model"][-1]
    kept = [number(cell) * (cell["state"] != "dropped") for cell in frame["cells"]]
    printed = frame["note"].split("£")[1].split()[0].replace(",", "")
    assert float(printed) == pytest.approx(kept @ lasso.coef_ + lasso.intercept_, abs=2.5)
