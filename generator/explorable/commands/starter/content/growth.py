import altair as alt
import numpy as np

import explorable as ex

rate = ex.slider(np.linspace(0, 0.1, 21), default=0.03, label="Interest", format=".1%")


@ex.step
def savings(rate: float) -> dict[str, object]:  # runs once for each rate
    years = np.arange(31)
    balance = 100 * (1 + rate) ** years
    return {"curve": {"year": years, "balance": balance}, "final": balance[-1]}


interest = ex.figure(
    savings,
    chart=alt.Chart(ex.table("curve")).mark_line().encode(x="year:Q", y="balance:Q"),
    alt="At {rate} a year, 100 grows to {final:,.0f} in 30 years.",
)


@ex.claim
def twice_the_rate_gives_more_than_twice_as_much() -> None:
    assert interest.at(rate=0.06)["final"] > 2 * interest.at(rate=0.03)["final"]
