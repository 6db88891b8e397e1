"""Panels, surfaces and readouts."""

import altair as alt
import numpy as np

import explorable as ex

count = ex.slider(range(1, 9), default=2, label="Dice")
target = ex.slider(range(1, 49), default=7, label="Target")


@ex.step
def totals(count):
    chance = np.ones(1)
    for _ in range(count):
        chance = np.convolve(chance, [0, *[1 / 6] * 6])
    return {"odds": {"total": range(count, len(chance)), "chance": chance[count:]}, "mean": 3.5 * count}


@ex.step
def reach(totals, target):
    total, chance = map(np.array, totals["odds"].values())
    shares = [chance[total < target].sum(), chance[total == target].sum(), chance[total > target].sum()]
    names = ["Under", "Exactly", "Over"]
    return {
        "success": shares[1] + shares[2],
        "likely": shares[1] + shares[2] > 0.5,
        "outcomes": {"Outcome": names, "Chance": shares, "In 1,000 throws": [1000 * share for share in shares]},
        "bars": "\n".join(f"{name:<8}{'█' * round(24 * share)}" for name, share in zip(names, shares, strict=True)),
    }


odds = alt.Chart(ex.table("odds"), height=260).encode(x=alt.X("total:Q", title="Total"))
throws = ex.figure(
    totals,
    chart=[
        odds.mark_bar(width=alt.expr("width / 60")).encode(
            y=alt.Y("chance:Q", title="Chance of this total").axis(format="%")
        ),
        odds.transform_window(so_far="sum(chance)")
        .mark_line(interpolate="step-after", color=ex.colors.orange)
        .encode(y=alt.Y("so_far:Q", title="Chance of at most this").axis(format="%")),
    ],
    alt="With {count:# die|# dice} the mean total is {mean}.",
)

game = ex.figure(
    totals,
    reach,
    chart=odds.mark_bar(width=alt.expr("width / 60"))
    .encode(
        y=alt.Y("chance:Q", title="Chance").axis(format="%"),
        color=alt.condition("datum.total >= target", alt.value(ex.colors.orange), alt.value(ex.colors.faint)),
        tooltip=["total:Q", alt.Tooltip("chance:Q", format=".1%")],
    )
    .properties(height=200),
    readouts=[
        ex.stat("Reaches the target", "{success:.1%}", color="orange"),
        ex.stat("Mean total", "{mean}"),
        ex.equation(r"P(T \ge \value{target}) = \value{success:.3f}"),
        ex.tabulate("outcomes", formats={"Chance": ".1%", "In 1,000 throws": ",.0f"}),
        ex.text("bars", label="The same, as text", lines=3),
    ],
    alt="{count:# die reaches|# dice reach} {target} with a chance of {success:.1%}.",
)

phase = ex.slider(np.linspace(0, 3, 16), format=".1f")
X, Y = np.meshgrid(np.linspace(0, np.pi, 24), np.linspace(0, np.pi, 24))


@ex.step
def modes(phase):
    cells = [(m, n) for m in range(1, 5) for n in range(1, 3)]
    shapes = [np.sin(m * X) * np.sin(n * Y) * np.cos(np.hypot(m, n) * phase) for m, n in cells]
    placed = [
        ex.Surface(shape, x=(m - 0.44, m + 0.44), y=(n - 0.44, n + 0.44), levels=63, limits=(-1, 1))
        for shape, (m, n) in zip(shapes, cells, strict=True)
    ]
    return {"plates": {"shape": placed}, "mixed": ex.Surface(sum(shapes[:5]), x=(0, 1), y=(0, 1))}


plates = ex.figure(
    modes,
    chart=[
        ex.panel(
            ex.heatmap("plates", column="shape", legend="Displacement", x_title="Waves across", y_title="Waves up"),
            share=1.5,
        ),
        ex.regions("mixed", 0.1, x_title="Across", y_title="Up"),
    ],
    alt="Eight ways for a plate to vibrate, at time {phase}.",
)
