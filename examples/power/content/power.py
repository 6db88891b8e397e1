"""The power of two tests, found by simulating many studies. One function makes a figure for each kind of noise."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np
import polars as pl
from scipy import stats

import explorable as ex

STUDIES = 1000
SIZES = [10, 20, 30, 45, 60, 80]
TESTS = {"t-test": stats.ttest_ind, "Rank test": stats.mannwhitneyu}
Noise = Callable[[np.random.Generator, tuple[int, ...]], Any]

effect = ex.slider(np.linspace(0, 1, 11), default=0.5, format=".1f", label="True effect")
alpha = ex.choice({"1%": 0.01, "5%": 0.05, "10%": 0.1}, default=0.05, label="Significance level")


@ex.step
def design() -> dict[str, int]:
    return {"studies": STUDIES, "largest": SIZES[-1]}


def power_figure(noise: Noise) -> ex.Figure:
    @ex.step
    def studies(effect: float) -> pl.DataFrame:
        """One row for each study and test. Every effect meets the same noise, so the curves move smoothly."""
        control, treated = noise(np.random.default_rng(0), (2, STUDIES, SIZES[-1]))
        return pl.concat(
            pl.DataFrame({"test": name, "size": n, "p": test(treated[:, :n] + effect, control[:, :n], axis=1).pvalue})
            for name, test in TESTS.items()
            for n in SIZES
        )

    @ex.step
    def detections(studies: pl.DataFrame, alpha: float) -> ex.Frame:
        curves = studies.group_by("test", "size", maintain_order=True).agg(power=(pl.col("p") < alpha).mean())
        by_t, by_rank = curves.filter(size=SIZES[-1])["power"]
        return {"curves": curves, "by_t": by_t, "by_rank": by_rank}

    colours = alt.Scale(domain=list(TESTS), range=[ex.colors.blue, ex.colors.orange])
    curves = alt.Chart(ex.table("curves"), height=280).encode(
        x=ex.axis("size", "Subjects in each group", (0, 90)),
        y=ex.axis("power", "Studies that find an effect", (0, 1), format="%"),
        color=alt.Color("test:N", scale=colours, legend=None),
    )
    points = curves.mark_point(filled=True, clip=False).encode(alt.Shape("test:N", sort=["t-test"], legend=None))
    target = ex.rule(y=0.8, color="muted", strokeDash=[5, 4])
    return ex.figure(
        detections,
        chart=target + curves.mark_line() + points,
        alt="At an effect of {effect:.1f}, the t-test's power reaches {by_t:.0%} and the rank test's {by_rank:.0%}.",
    )


normal = power_figure(lambda random, shape: random.normal(size=shape))
outliers = power_figure(lambda random, shape: random.normal(size=shape) * np.where(random.random(shape) < 0.05, 10, 1))


@ex.claim
def without_an_effect_power_is_the_significance_level() -> None:
    assert all(abs(power - 0.05) < 0.03 for power in normal.at(effect=0)["curves"]["power"])


@ex.claim
def outliers_cost_the_t_test_far_more() -> None:
    clean, wild = normal.at(), outliers.at()
    assert clean["by_t"] - wild["by_t"] > 3 * (clean["by_rank"] - wild["by_rank"])
