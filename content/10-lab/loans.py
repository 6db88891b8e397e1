"""2,000 simulated loan applications, and whether each loan was repaid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SEED = 7
TRAINING, VALIDATION, TEST = slice(0, 1200), slice(1200, 1600), slice(1600, 2000)
SCORE, DEBT = (300, 850), (0, 70)
# What the bank knows on the day that it decides.
USABLE = ["score", "debt", "income", "amount", "term", "years_in_job", "missed_payments", "accounts", "owns_home"]
LEAKY = "reminders"


@dataclass
class Loans:
    columns: dict[str, NDArray[np.float64]]
    defaulted: NDArray[np.bool_]

    def rows(self, part: slice, names: list[str] = USABLE) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The named columns and the outcomes, for one part of the split."""
        return np.column_stack([self.columns[name] for name in names])[part], self.defaulted[part]


def make_loans(count: int = 2000) -> Loans:
    """The rows are independent, so cutting them into three runs is a random split."""
    rng = np.random.default_rng(SEED)
    score = np.round(SCORE[0] + (SCORE[1] - SCORE[0]) * rng.beta(3.5, 2.5, count))
    debt = np.round(DEBT[1] * rng.beta(2.5, 3, count), 1)
    income = np.round(rng.lognormal(np.log(36_000), 0.4, count), -2)
    amount = np.round(rng.lognormal(np.log(11_000), 0.55, count), -2)
    term = rng.choice([12.0, 24, 36, 48, 60], count)
    years_in_job = np.round(rng.exponential(5, count), 1)
    missed_payments = rng.poisson(0.7, count).astype(float)
    accounts = 1.0 + rng.poisson(3, count)
    owns_home = (rng.random(count) < 0.4).astype(float)

    # Trouble has several causes, so a tree needs several questions. Chance does the rest, so no tree is perfect.
    in_trouble = (
        (score < 490)
        | (debt > 50)
        | ((score < 620) & (debt > 36))
        | ((missed_payments >= 2) & (years_in_job < 4))
        | ((amount > 15_000) & (income < 32_000))
    )
    defaulted = rng.random(count) < np.where(in_trouble, 0.82, 0.14)
    # Reminder letters go out after payments stop: they follow from the outcome, and cannot be known before it.
    reminders = rng.poisson(np.where(defaulted, 5, 0.1)).astype(float)

    usable = [score, debt, income, amount, term, years_in_job, missed_payments, accounts, owns_home]
    return Loans({**dict(zip(USABLE, usable, strict=True)), LEAKY: reminders}, defaulted)
