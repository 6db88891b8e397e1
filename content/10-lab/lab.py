"""Chapter 10: choose a tree's depth on validation rows, and only then look at the test rows."""

from functools import partial
from typing import Any

import altair as alt
import numpy as np
from sklearn.tree import DecisionTreeClassifier

import explorable as ex
from loans import DEBT, LEAKY, SCORE, TEST, TRAINING, USABLE, VALIDATION, Loans, make_loans
from tree_shapes import leaf_rectangles

DEPTHS = range(1, 21)
ALLOWED_ROWS = 2  # 0.005 of 400 rows. Counts compare exactly, and floats would not.
COLUMNS = {
    "Credit score": "score",
    "Debt (% of income)": "debt",
    "Income (£)": "income",
    "Loan (£)": "amount",
    "Term (months)": "term",
    "Years in job": "years_in_job",
    "Past missed payments": "missed_payments",
    "Open accounts": "accounts",
    "Owns a home (1 = yes)": "owns_home",
    "Reminder letters": LEAKY,
}

column = ex.choice(COLUMNS, label="Column")
guess = ex.slider(DEPTHS, default=10, label="My prediction")
depth = ex.slider(DEPTHS, label="Depth")


def grow(loans: Loans, depth: int, columns: list[str] = USABLE) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*loans.rows(TRAINING, columns))


def count_right(tree: DecisionTreeClassifier, loans: Loans, part: slice) -> int:
    rows, defaulted = loans.rows(part)
    return int(np.sum(tree.predict(rows) == defaulted))


@ex.step
def bank() -> Loans:
    return make_loans()


@ex.step
def applicants(bank: Loans) -> ex.Frame:
    rows, defaulted = bank.rows(TRAINING, ["score", "debt"])
    return {
        name: {"score": rows[chosen, 0], "debt": rows[chosen, 1]}
        for name, chosen in [("repaid", ~defaulted), ("defaults", defaulted)]
    }


@ex.step
def default_rates(bank: Loans, column: str) -> ex.Frame:
    """The training rows in up to five groups of about equal size, from the lowest values to the highest."""
    rows, defaulted = bank.rows(TRAINING, [column])
    values = rows[:, 0]
    groups = np.searchsorted(np.sort(values)[[239, 479, 719, 959]], values)
    members = [groups == group for group in np.unique(groups)]
    thousands, suffix = (1000, "k") if values.max() > 1000 else (1, "")

    def span(chosen: Any) -> str:
        low, high = (f"{end / thousands:.0f}" for end in (values[chosen].min(), values[chosen].max()))
        return (low if low == high else f"{low}–{high}") + suffix

    rates = [{"group": span(chosen), "rate": defaulted[chosen].mean(), "loans": chosen.sum()} for chosen in members]
    return {"rates": rates, "title": next(label for label, name in COLUMNS.items() if name == column)}


@ex.step
def leak(bank: Loans) -> ex.Frame:
    columns = [*USABLE, LEAKY]
    return {"accuracy": grow(bank, 1, columns).score(*bank.rows(VALIDATION, columns))}


@ex.step
def trees(bank: Loans) -> list[DecisionTreeClassifier]:
    # A shallow tree is not always a deeper one cut short, so each depth has its own fit.
    return [grow(bank, depth) for depth in DEPTHS]


@ex.step
def validate(bank: Loans, trees: list[DecisionTreeClassifier]) -> ex.Frame:
    """Everything that may be seen before the lock."""
    scores = [
        {
            "depth": depth,
            "training": count_right(tree, bank, TRAINING) / 1200,
            "validation": count_right(tree, bank, VALIDATION) / 400,
            "leaves": tree.get_n_leaves(),
            "median_rows": np.median(tree.tree_.n_node_samples[tree.tree_.children_left < 0]),
        }
        for depth, tree in zip(DEPTHS, trees, strict=True)
    ]
    return {"scores": scores}


@ex.step
def best(bank: Loans, trees: list[DecisionTreeClassifier]) -> ex.Frame:
    right = [count_right(tree, bank, VALIDATION) for tree in trees]
    accuracy = max(right) / 400
    return {
        "depth": DEPTHS[np.argmax(right)],
        "right": max(right),
        "accuracy": accuracy,
        "standard_error": np.sqrt(accuracy * (1 - accuracy) / 400),
        "perfect_from": next(d for d in DEPTHS if count_right(trees[d - 1], bank, TRAINING) == 1200),
    }


@ex.step
def two_columns(bank: Loans, depth: int) -> ex.Frame:
    """Nine columns cannot be drawn, so this is the same recipe on two of them."""
    leaves = leaf_rectangles(grow(bank, depth, ["score", "debt"]), SCORE, DEBT)
    refused = np.array(leaves.pop("predicted"))
    return {"refused": {edge: np.round(positions, 2)[refused] for edge, positions in leaves.items()}}


@ex.step
def examine(bank: Loans, trees: list[DecisionTreeClassifier]) -> ex.Frame:
    """The only step that touches the test rows. Only the figure behind the lock lists it."""
    return {"exam": {"depth": DEPTHS, "test": [count_right(tree, bank, TEST) / 400 for tree in trees]}}


@ex.step
def mark(bank: Loans, trees: list[DecisionTreeClassifier], best: ex.Frame, depth: int) -> ex.Frame:
    right = count_right(trees[depth - 1], bank, VALIDATION)
    behind = best["right"] - right
    return {"right": right, "behind": behind, "passed": behind <= ALLOWED_ROWS, "too_deep": depth > best["depth"]}


@ex.step
def reveal(validate: ex.Frame, examine: ex.Frame, mark: ex.Frame) -> ex.Frame:
    """The whole curves would give the answer away, so only a pass is shown them."""
    rows = zip(validate["scores"], examine["exam"]["test"], strict=True)
    curves = [scores | {"test": test} for scores, test in rows] if mark["passed"] else []
    return {"curves": {name: [row[name] for row in curves] for name in ("depth", "training", "validation", "test")}}


MARK_SIZE = alt.expr("pow(width / 100, 2)")


def loan_map(*under: Any, **properties: Any) -> alt.LayerChart:
    return ex.plot(
        *under,
        ex.marker("repaid", filled=False, size=MARK_SIZE, strokeWidth=0.7),
        ex.marker("defaults", shape="square", color="orange", size=MARK_SIZE),
        x=ex.axis("score", "Credit score", SCORE, grid=False),
        y=ex.axis("debt", "Debt (% of income)", DEBT, grid=False),
        **properties,
    )


rates = alt.Chart(ex.table("rates"), title=alt.Title(alt.expr("title")), height=320).encode(
    x=ex.axis("rate", "Loans that defaulted", (0, 1), format="%"),
    y=alt.Y("group:N", sort=None, title=None).axis(minExtent=60),
    tooltip=[alt.Tooltip("rate:Q", title="Defaulted", format=".0%"), alt.Tooltip("loans:Q", title="Loans")],
)
bars = rates.mark_bar(color=ex.colors.orange, height={"band": 0.7})

applications = ex.figure(
    applicants,
    default_rates,
    chart=[loan_map(), ex.panel(bars, rescale="y", phone_height=170)],
    alt="1,200 simulated loans by credit score and debt, and how often they defaulted by {column}.",
)

COLOURS = {"training": "blue", "validation": "green", "test": "orange"}
TRIED = ex.table("scores", tried=depth)

by_depth = partial(
    ex.plot,
    x=ex.axis("depth", "Depth", (0.5, 20.5), ticks=[1, 5, 10, 15, 20]),
    y=ex.axis("accuracy", "Accuracy", (0.6, 1.02), ticks=[0.6, 0.7, 0.8, 0.9, 1], format=".1f"),
)


def curve(rows: Any, name: str) -> Any:
    tooltip = ["depth:Q", alt.Tooltip(f"{name}:Q", format=".4f")]
    dots = ex.marker(rows, y=name, color=COLOURS[name], size=45, tooltip=tooltip)
    return ex.curve(rows, y=name, color=COLOURS[name]) + dots


def upright(control: str, colour: str, text: str, lift: int, **style: Any) -> Any:
    """A line at a control's value, named on whichever side has room."""
    clear_of_the_curves = alt.value(alt.expr(f"{control} < 8 ? {lift} : height - {lift}"))
    name = ex.label(text=text, x=control, y=clear_of_the_curves, color=colour, beside=5)
    return ex.rule(x=control, color=colour, **style) + name


so_far = by_depth(
    ex.rule("scores", at=depth, x="depth", color="faint"),
    curve(TRIED, "training"),
    curve(TRIED, "validation"),
    ex.label(text="Let go of the slider to score a depth", y=alt.value(alt.expr("height - 8")), color="muted"),
    title="The tree on all nine columns",
    height=340,
)
TINT = ex.colors.orange_tint
refused = alt.Chart(ex.table("refused")).mark_rect(color=TINT, stroke=TINT, strokeWidth=0.5)
trial = ex.figure(
    applicants,
    validate,
    two_columns,
    chart=[
        ex.panel(so_far, pick=ex.pick(x=depth)),
        loan_map(refused.encode(x="x", y="y", x2="x2", y2="y2"), title="The same recipe on two columns", height=340),
    ],
    readouts=[
        ex.stat("Training", "{scores.training:.3f}", color="blue"),
        ex.stat("Validation", "{scores.validation:.4f}", color="green"),
        ex.stat("Leaves", "{scores.leaves}"),
        ex.stat("Median rows in a leaf", "{scores.median_rows:g}"),
    ],
    alt="At depth {depth} the training accuracy is {scores.training:.3f} and the validation accuracy "
    "{scores.validation:.4f}.",
)

after_a_miss = alt.Chart(TRIED).transform_filter("!passed")
result = ex.figure(
    validate,
    examine,
    mark,
    reveal,
    controls=[guess, depth],
    chart=by_depth(
        upright("guess", "muted", "predicted", lift=9, strokeDash=[4, 4]),
        upright("depth", "ink", "locked", lift=24, strokeWidth=1.5),
        *(curve(after_a_miss, name) for name in ("training", "validation")),
        *(curve("curves", name) for name in ("training", "test", "validation")),
        ex.marker("exam", at=depth, y="test", color="orange", filled=False, size=220),
        ex.marker("scores", at=depth, y="validation", color="green", filled=False, size=220),
    ),
    readouts=[
        ex.stat("Training", "{scores.training:.3f}", color="blue"),
        ex.stat("Validation", "{scores.validation:.4f}", color="green"),
        ex.stat("Test", "{exam.test:.4f}", color="orange"),
    ],
    alt="Accuracy by depth. At the locked depth, {depth}, the test accuracy is {exam.test:.4f}.",
)
