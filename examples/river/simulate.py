"""Writes data/caudal.csv: the daily flow of an imaginary river. Run it from this folder."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def simulated_flow() -> pd.DataFrame:
    random = np.random.default_rng(0)
    days = pd.date_range("2021-01-01", "2023-12-31")
    wet_season = np.exp(-(((days.day_of_year.to_numpy() - 235) / 55) ** 2))
    rain = (random.random(len(days)) < 0.05 + 0.4 * wet_season) * random.exponential(14, len(days))
    # Some rain runs off within days, and some seeps out over months.
    flow = 4 + lfilter([0.9], [1, -0.65], rain) + lfilter([0.06], [1, -0.975], rain)
    table = pd.DataFrame({"fecha": days, "caudal (m³/s)": flow.round(1)})
    table.loc[table["fecha"].between("2022-03-10", "2022-04-20"), "caudal (m³/s)"] = np.nan  # the gauge is broken
    return table


if __name__ == "__main__":
    simulated_flow().to_csv("data/caudal.csv", index=False, lineterminator="\n")
