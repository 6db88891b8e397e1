"""Chapter 5: simulated teams pick the best of many models, and the set that did the picking flatters the winner."""

import numpy as np

import explorable as ex
from polynomials import Floats

TEAMS, DRAWN = 500, 150
TRAINING, HELD_OUT, FRESH = 30, 20, 500
JUNK, JUNK_PER_MODEL = 40, 5
COUNTS = [*range(1, 10), *range(10, 30, 2), *range(30, 100, 5), *range(100, 201, 10)]

tried = ex.slider(COUNTS, label="Models tried")
judge = ex.choice(["Test set", "Validation set"], label="Pick on")


def draw_rows(count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Column 0 is all ones, for the bias. Column 1 is the only feature that matters, and the rest are junk."""
    features = np.column_stack([np.ones(count), rng.normal(size=(count, 1 + JUNK))])
    return features, 2 * features[:, 1] + rng.normal(size=count)


def fit_candidates(features: Floats, y: Floats, rng: np.random.Generator) -> Floats:
    """A row of least-squares weights for each model. Each uses the real feature and its own pick of the junk."""
    junk = 2 + rng.random((max(COUNTS), JUNK)).argsort(axis=1)[:, :JUNK_PER_MODEL]
    used = np.column_stack([np.tile([0, 1], (len(junk), 1)), junk])
    columns = features.T[used]
    # The normal equations, for all the models at once.
    solved = np.linalg.solve(columns @ columns.mT, columns @ y[:, None])
    weights = np.zeros((len(used), features.shape[1]))
    np.put_along_axis(weights, used, solved[..., 0], axis=1)
    return weights


def mse(weights: Floats, features: Floats, y: Floats) -> Floats:
    errors: Floats = np.mean((y - weights @ features.T) ** 2, axis=1)
    return errors


@ex.step
def trials() -> dict[str, Floats]:
    """For each set of rows, the MSE of every team's every model."""
    sizes = {"Test set": HELD_OUT, "Validation set": HELD_OUT, "Fresh": FRESH}
    errors = {name: np.empty((TEAMS, max(COUNTS))) for name in sizes}
    for team in range(TEAMS):
        rng = np.random.default_rng(team)
        weights = fit_candidates(*draw_rows(TRAINING, rng), rng)
        for name, size in sizes.items():
            errors[name][team] = mse(weights, *draw_rows(size, rng))
    return errors


def winners(trials: dict[str, Floats], judge: str, tried: int) -> tuple[Floats, Floats]:
    """The test MSE that each team reports for its best model, and that model's MSE on fresh rows."""
    best = range(TEAMS), trials[judge][:, :tried].argmin(axis=1)
    return trials["Test set"][best], trials["Fresh"][best]


@ex.step
def reports(trials: dict[str, Floats], judge: str, tried: int) -> ex.Frame:
    reported, fresh = winners(trials, judge, tried)
    return {
        "teams": {"reported": np.round(reported[:DRAWN], 2), "fresh": np.round(fresh[:DRAWN], 2)},
        "flattered": np.mean(reported < fresh),
    }


@ex.step
def averages(trials: dict[str, Floats], judge: str) -> ex.Frame:
    reported, fresh = np.array([winners(trials, judge, tried) for tried in COUNTS]).mean(axis=2).T
    return {"means": {"tried": COUNTS, "reported": reported, "fresh": fresh}}


@ex.step
def setup() -> ex.Frame:
    return {
        "teams": TEAMS,
        "training": TRAINING,
        "held_out": HELD_OUT,
        "fresh": FRESH,
        "junk": JUNK_PER_MODEL,
        "drawn": DRAWN,
    }


by_count = ex.plot(
    ex.curve("means", y="fresh", at=tried, label="On fresh rows", avoid="reported", color="ink", strokeWidth=2.5),
    ex.curve("means", y="reported", at=tried, label="Reported", avoid="fresh", color="orange", strokeWidth=2.5),
    x=ex.axis("tried", "Models tried", (0.9, 225), scale="log", ticks=[1, 3, 10, 30, 100]),
    y=ex.axis("error", "Average MSE", (0.6, 1.5), ticks=4),
)
by_team = ex.plot(
    ex.rule(x=0, y=0, x2=3.5, y2=3.5, color="muted", strokeDash=[5, 4]),
    ex.label(text="Looks better than it is", x=3.45, y=0.2, align="right", color="muted"),
    ex.marker("teams", color="orange", size=18, filled=False, strokeWidth=1, opacity=0.9),
    x=ex.axis("fresh", "MSE on fresh rows", (0, 3.5)),
    y=ex.axis("reported", "Reported MSE", (0, 3.5)),
)

gap = ex.figure(
    averages,
    reports,
    chart=[ex.panel(by_count, pick=ex.pick(x=tried), phone_height=190), ex.panel(by_team, phone_height=190)],
    readouts=[
        ex.stat("Reported", "{means.reported:.2f}", color="orange"),
        ex.stat("On fresh rows", "{means.fresh:.2f}"),
        ex.stat("Teams flattered", "{flattered:.0%}"),
    ],
    alt="With the best of {tried:# model|# models} picked on the {judge}, "
    "teams report an average MSE of {means.reported:.2f}. On fresh rows it is {means.fresh:.2f}.",
)


@ex.claim
def picking_on_the_test_set_lowers_the_report_far_more_than_the_real_error() -> None:
    means = gap.at(judge="Test set")["means"]
    reported, fresh = np.array(means["reported"]), np.array(means["fresh"])
    assert abs(reported[0] - fresh[0]) < 0.07
    assert reported[-1] < 0.75 * fresh[-1]
    assert reported[0] - reported[-1] > 3 * (fresh[0] - fresh[-1])


@ex.claim
def about_half_of_the_teams_are_flattered_by_luck_and_most_by_picking() -> None:
    assert 0.4 < gap.at(tried=1)["flattered"] < 0.65
    assert gap.at(tried=200)["flattered"] > 0.85


@ex.claim
def picking_on_the_validation_set_keeps_the_report_honest() -> None:
    means = gap.at(judge="Validation set")["means"]
    assert np.allclose(means["reported"], means["fresh"], atol=0.07)
