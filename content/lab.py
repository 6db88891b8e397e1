"""Chapter 10: choose a tree's depth on validation rows, and only then look at the test rows."""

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
def applicants(bank: Loans) -> dict[str, Any]:
    rows, defaulted = bank.rows(TRAINING, ["score", "debt"])
    return {
        name: {"score": rows[chosen, 0], "debt": rows[chosen, 1]}
        for name, chosen in [("repaid", ~defaulted), ("defaults", defaulted)]
    }


@ex.step
def default_rates(bank: Loans, column: str) -> dict[str, Any]:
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
def leak(bank: Loans) -> dict[str, Any]:
    columns = [*USABLE, LEAKY]
    return {"accuracy": grow(bank, 1, columns).score(*bank.rows(VALIDATION, columns))}


@ex.step
def trees(bank: Loans) -> list[DecisionTreeClassifier]:
    # A shallow tree is not always a deeper one cut short, so each depth has its own fit.
    return [grow(bank, depth) for depth in DEPTHS]


@ex.step
def validate(bank: Loans, trees: list[DecisionTreeClassifier]) -> dict[str, Any]:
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
def best(bank: Loans, trees: list[DecisionTreeClassifier]) -> dict[str, Any]:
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
def two_columns(bank: Loans, depth: int) -> dict[str, Any]:
    """Nine columns cannot be drawn, so this is the same recipe on two of them."""
    leaves = leaf_rectangles(grow(bank, depth, ["score", "debt"]), SCORE, DEBT)
    refused = np.array(leaves.pop("predicted"))
    return {"refused": {edge: np.round(positions, 2)[refused] for edge, positions in leaves.items()}}


@ex.step
def examine(bank: Loans, trees: list[DecisionTreeClassifier]) -> dict[str, Any]:
    """The only step that touches the test rows. Only the figure behind the lock lists it."""
    return {"exam": {"depth": DEPTHS, "test": [count_right(tree, bank, TEST) / 400 for tree in trees]}}


@ex.step
def mark(bank: Loans, trees: list[DecisionTreeClassifier], best: dict[str, Any], depth: int) -> dict[str, Any]:
    right = count_right(trees[depth - 1], bank, VALIDATION)
    behind = best["right"] - right
    return {"right": right, "behind": behind, "passed": behind <= ALLOWED_ROWS, "too_deep": depth > best["depth"]}


@ex.step
def reveal(validate: dict[str, Any], examine: dict[str, Any], mark: dict[str, Any]) -> dict[str, Any]:
    """The whole curves would give the answer away, so only a pass is shown them."""
    rows = zip(validate["scores"], examine["exam"]["test"], strict=True)
    curves = [scores | {"test": test} for scores, test in rows] if mark["passed"] else []
    return {"curves": {name: [row[name] for row in curves] for name in ("depth", "training", "validation", "test")}}


def score_axis(name: str = "score") -> alt.X:
    return alt.X(f"{name}:Q", title="Credit score").scale(domain=SCORE, nice=False).axis(grid=False)


def debt_axis(name: str = "debt") -> alt.Y:
    return alt.Y(f"{name}:Q", title="Debt (% of income)").scale(domain=DEBT, nice=False).axis(grid=False)


MARK_SIZE = alt.expr("pow(width / 100, 2)")
loan_marks = alt.layer(
    alt.Chart(ex.table("repaid")).mark_point(color=ex.colors.blue, size=MARK_SIZE, strokeWidth=0.7, opacity=1),
    alt.Chart(ex.table("defaults")).mark_square(color=ex.colors.orange, size=MARK_SIZE, opacity=1),
).encode(x=score_axis(), y=debt_axis())

applications = ex.figure(
    applicants,
    default_rates,
    chart=[
        loan_marks,
        ex.panel(
            alt.Chart(ex.table("rates"))
            .mark_bar(color=ex.colors.orange, height={"band": 0.7})
            .encode(
                x=alt.X("rate:Q", title="Loans that defaulted").scale(domain=(0, 1)).axis(format="%"),
                y=alt.Y("group:N", sort=None, title=None).axis(minExtent=60),
                tooltip=[alt.Tooltip("rate:Q", title="Defaulted", format=".0%"), alt.Tooltip("loans:Q", title="Loans")],
            )
            .properties(title=alt.Title(alt.expr("title")), height=320),
            rescale="y",
            phone_height=170,
        ),
    ],
    alt="1,200 simulated loans by credit score and debt, and how often they defaulted by {column}.",
)

DEPTH_AXIS = alt.X("depth:Q", title="Depth").scale(domain=(0.5, 20.5), nice=False).axis(values=[1, 5, 10, 15, 20])


def curve(rows: alt.NamedData, name: str, colour: str) -> alt.LayerChart:
    accuracy = alt.Y(f"{name}:Q", title="Accuracy").scale(domain=(0.6, 1.02), nice=False)
    accuracy = accuracy.axis(format=".1f", values=[0.6, 0.7, 0.8, 0.9, 1])
    base = alt.Chart(rows).encode(x=DEPTH_AXIS, y=accuracy)
    tooltip = ["depth:Q", alt.Tooltip(f"{name}:Q", format=".4f")]
    dots = base.mark_circle(color=colour, size=45, opacity=1).encode(tooltip=tooltip)
    return alt.LayerChart(layer=[base.mark_line(color=colour), dots])


def upright(control: str, colour: str, text: str, lift: int, **style: Any) -> alt.LayerChart:
    """A line at a control's value, named on whichever side has room."""
    base = alt.Chart(alt.InlineData([{}])).transform_calculate(depth=control).encode(x=DEPTH_AXIS)
    align, shift = alt.expr("datum.depth > 14 ? 'right' : 'left'"), alt.expr("datum.depth > 14 ? -5 : 5")
    clear_of_the_curves = alt.expr(f"datum.depth < 8 ? {lift} : height - {lift}")
    name = base.mark_text(text=text, color=colour, align=align, dx=shift, y=clear_of_the_curves)
    return alt.LayerChart(layer=[base.mark_rule(color=colour, **style), name])


shading = (
    alt.Chart(ex.table("refused"))
    .mark_rect(color=ex.colors.orange_tint, stroke=ex.colors.orange_tint, strokeWidth=0.5, tooltip=None)
    .encode(x=score_axis("x"), x2="x2", y=debt_axis("y"), y2="y2")
)
invitation = alt.Chart(alt.InlineData([{}])).mark_text(
    text="Let go of the slider to score a depth", color=ex.colors.muted, y=alt.expr("height - 8")
)
trial = ex.figure(
    applicants,
    validate,
    two_columns,
    chart=[
        ex.panel(
            alt.layer(
                alt.Chart(ex.table("scores", at=depth)).mark_rule(color=ex.colors.faint).encode(x=DEPTH_AXIS),
                curve(ex.table("scores", tried=depth), "training", ex.colors.blue),
                curve(ex.table("scores", tried=depth), "validation", ex.colors.green),
                invitation,
                title="The tree on all nine columns",
                height=340,
            ),
            pick=ex.pick(x=depth),
        ),
        (shading + loan_marks).properties(title="The same recipe on two columns", height=340),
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

result = ex.figure(
    validate,
    examine,
    mark,
    reveal,
    controls=[guess, depth],
    chart=alt.layer(
        upright("guess", ex.colors.muted, "predicted", lift=9, strokeDash=[4, 4]),
        upright("depth", ex.colors.ink, "locked", lift=24, strokeWidth=1.5),
        curve(ex.table("scores", tried=depth), "training", ex.colors.blue).transform_filter("!passed"),
        curve(ex.table("scores", tried=depth), "validation", ex.colors.green).transform_filter("!passed"),
        curve(ex.table("curves"), "training", ex.colors.blue),
        curve(ex.table("curves"), "test", ex.colors.orange),
        curve(ex.table("curves"), "validation", ex.colors.green),
        alt.Chart(ex.table("exam", at=depth))
        .mark_point(color=ex.colors.orange, size=220, tooltip=None)
        .encode(x=DEPTH_AXIS, y=alt.Y("test:Q", title="Accuracy")),
        alt.Chart(ex.table("scores", at=depth))
        .mark_point(color=ex.colors.green, size=220, tooltip=None)
        .encode(x=DEPTH_AXIS, y=alt.Y("validation:Q", title="Accuracy")),
    ),
    readouts=[
        ex.stat("Training", "{scores.training:.3f}", color="blue"),
        ex.stat("Validation", "{scores.validation:.4f}", color="green"),
        ex.stat("Test", "{exam.test:.4f}", color="orange"),
    ],
    alt="Accuracy by depth. At the locked depth, {depth}, the test accuracy is {exam.test:.4f}.",
)
