"""A small lesson: choose a price, on a simulated market."""

import altair as alt
import numpy as np

import explorable as ex

PRICES = range(1, 13)
guess = ex.slider(PRICES, label="My guess", unit=" €")
price = ex.slider(PRICES, label="Price", unit=" €")


@ex.step
def market():
    profit = np.array([(price - 2) * 400 * np.exp(-price / 4) for price in PRICES])
    return {"profits": {"price": PRICES, "profit": profit}, "best": PRICES[profit.argmax()]}


@ex.step
def verdict(market, price):
    return {"passed": price == market["best"], "earned": market["profits"]["profit"][price - 1]}


axes = {
    "x": alt.X("price:Q", title="Price (€)", scale=alt.Scale(domain=[0, 13], nice=False)),
    "y": alt.Y("profit:Q", title="Profit (€)"),
}
trial = ex.figure(
    market,
    chart=alt.Chart(ex.table("profits", tried=price), height=220).mark_circle(size=110).encode(**axes),
    alt="The profit at each price that you have tried.",
)
result = ex.figure(
    market,
    verdict,
    chart=alt.Chart(ex.table("profits"), height=220).mark_line().encode(**axes)
    + alt.Chart(ex.table("profits", at=price)).mark_circle(size=140, color=ex.colors.orange).encode(**axes)
    + alt.Chart(ex.table("profits", at=guess)).mark_point(size=260, color=ex.colors.ink).encode(**axes),
    alt="A price of {price} € earns {earned:.0f} €.",
)


@ex.claim
def only_the_best_price_passes():
    assert [price for price in PRICES if result.at(price=price)["passed"]] == [6]
