"""The share of scheduled Central line trips that ran in each four-week period: TfL's figures, or a simulation."""

from pathlib import Path

import numpy as np

import explorable as ex
import tfl

FIRST, LAST = 13 * 2018 + 1, 13 * 2026 + 6
LOCKDOWN = 13 * 2020 + 1
LOST = 13 * 2024 + 7  # TfL has no figures for this period.
FEWEST = 78  # Six years. With less, chapter 4 has too few periods both to train and to test on.


def simulate(seed: int = 0) -> dict[int, float]:
    """A series shaped like the published one: a slow decline, waves, bad spells that linger, and one collapse."""
    rng = np.random.default_rng(seed)
    index = np.arange(FIRST, LAST + 1)
    years = (index - FIRST) / 13
    good_times = 93.9 + 5 * np.exp(-years / 3) + 1.4 * np.cos(2 * np.pi * years / 2.7)

    trouble = rng.gamma(shape=0.7, scale=3.2, size=len(index))
    for period in range(1, len(index)):
        trouble[period] += 0.5 * trouble[period - 1]
    usual = good_times - trouble

    since = index - LOCKDOWN
    collapse = np.exp(-((since / np.where(since < 0, 1.15, 1.8)) ** 2))
    operated = np.round((1 - collapse) * usual + collapse * 27, 1)
    return {int(period): float(share) for period, share in zip(index, operated, strict=True) if period != LOST}


@ex.step
def series() -> ex.Frame:
    path = tfl.find(Path("data"))
    shares = tfl.read(path) if path else simulate()
    if path and len(shares) < FEWEST:
        cause = f"the file has {len(shares)} periods of the Central line, and the chapters need {FEWEST}"
        raise ex.SiteError(cause, "Use TfL's whole file, which starts in 2018-19.", (path.as_posix(), 0))
    index = np.array(list(shares))
    labels = [tfl.label(period) for period in shares]
    return {
        "simulated": path is None,
        "count": len(index),
        "first": labels[0],
        "last": labels[-1],
        "periods": {
            "index": index,
            # The middle of the period. A financial year starts on 1 April.
            "year": np.round(0.25 + (index - 0.5) / 13, 3),
            "label": np.array(labels),
            "operated": np.array(list(shares.values())),
        },
    }
