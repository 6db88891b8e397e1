"""What chapter 10 says about its own figures."""

import explorable as ex
from lab import DEPTHS, applications, leak, result, trial
from loans import make_loans


@ex.claim
def training_accuracy_only_climbs_and_ends_perfect() -> None:
    training = trial.at()["scores"]["training"]
    assert training == sorted(training)
    assert training[-1] == 1


@ex.claim
def validation_accuracy_rises_turns_and_falls() -> None:
    validation = trial.at()["scores"]["validation"]
    assert 0.77 < max(validation) < 0.83
    assert max(validation[0], validation[-1]) < max(validation) - 0.07


@ex.claim
def deep_leaves_hold_a_handful_of_rows() -> None:
    median_rows = trial.at()["scores"]["median_rows"]
    assert median_rows[0] == 600
    assert median_rows[-1] <= 3


@ex.claim
def the_depths_that_pass_are_where_the_hint_says_and_test_well() -> None:
    passing = [depth for depth in DEPTHS if result.at(depth=depth)["passed"]]
    test = result.at()["exam"]["test"]
    assert passing and all(3 <= depth <= 9 for depth in passing)
    assert all(test[depth - 1] > max(test[0], test[-1]) + 0.07 for depth in passing)


@ex.claim
def the_third_hints_method_passes_from_any_even_spread_of_depths() -> None:
    validation = dict(zip(DEPTHS, trial.at()["scores"]["validation"], strict=True))
    for gap in range(2, 10):
        for first in range(1, gap + 1):
            highest = max(range(first, 21, gap), key=validation.__getitem__)
            stretch = [depth for depth in DEPTHS if abs(depth - highest) <= gap]
            chosen = max(stretch, key=validation.__getitem__)
            assert result.at(depth=chosen)["passed"], f"from depth {first} in steps of {gap}, it ends at {chosen}"


@ex.claim
def a_miss_is_not_shown_the_curves() -> None:
    for depth in DEPTHS:
        frame = result.at(depth=depth)
        assert len(frame["curves"]["depth"]) == (len(DEPTHS) if frame["passed"] else 0)


@ex.claim
def debt_matters_and_the_term_hardly_does() -> None:
    def rates(column: str) -> list[float]:
        return list(applications.at(column=column)["rates"]["rate"])

    assert rates("Debt (% of income)")[-1] > rates("Debt (% of income)")[0] + 0.25
    assert max(rates("Term (months)")) - min(rates("Term (months)")) < 0.12


@ex.claim
def the_leak_beats_every_honest_tree() -> None:
    assert leak(make_loans())["accuracy"] > max(trial.at()["scores"]["validation"]) + 0.1
