"""A small lesson: choose a price, on a simulated market."""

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


PRICE = ex.axis("price", "Price (€)", (0, 13))
PROFIT = ex.axis("profit", "Profit (€)")
trial = ex.figure(
    market,
    chart=ex.plot(ex.marker(ex.table("profits", tried=price), size=110), x=PRICE, y=PROFIT, height=220),
    alt="The profit at each price that you have tried.",
)
result = ex.figure(
    market,
    verdict,
    chart=ex.plot(
        ex.curve("profits"),
        ex.marker("profits", at=price, size=140, color="orange"),
        ex.marker("profits", at=guess, size=260, color="ink", filled=False),
        x=PRICE,
        y=PROFIT,
        height=220,
    ),
    alt="A price of {price} € earns {earned:.0f} €.",
)


@ex.claim
def only_the_best_price_passes():
    assert [price for price in PRICES if result.at(price=price)["passed"]] == [6]
