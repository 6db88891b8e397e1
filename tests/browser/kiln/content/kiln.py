"""Figures whose numbers can be worked out by hand."""

import altair as alt
import numpy as np

import explorable as ex

heat = ex.slider(range(1, 11), default=2, label="Heat")
glaze = ex.choice(["Clear", "Blue/green"], label="Glaze")
batch = ex.resample(4, label="New batch")


@ex.step
def fire(heat, glaze, batch):
    return {
        "hardness": 111 * heat,
        "ideal": 7,
        "passed": heat == 7,
        "pots": {"pot": ["=1+1", "+a", "-b", "@c", "\td", "\re", "café; ñ"], "=change": [-heat / 3, *[1.5] * 6]},
        "log": {
            "": ["Temperatureschwankungen", ""],
            "Day": ["2024-03-31", "2024-04-01"],
            "Share": [heat / 3, 0.1 + 0.2],
            "Latitude": [51.507412345, 51.507987654],
            "Cost": [1234567.891, 99999.7],
            "Risk": [1.23456e-9, 1.0],
        },
        "shelf": {"left": [0.0], "right": [1.0], "low": [0.0], "high": [1.0]},
        "solution": {"word": ["xylophone"]},
    }


@ex.step
def ash(heat):  # large, so that each heat has a chunk of its own
    return {"ash": {"size": np.random.default_rng(heat).random(2000)}}


pots = alt.Chart(ex.table("pots"), height=200)
shelf = alt.Chart(ex.table("shelf"), height=200).mark_rect().encode(x="left:Q", x2="right", y="low:Q", y2="high")
firing = ex.figure(
    fire,
    ash,
    chart=[
        pots.mark_bar().encode(x="=change:Q", y="pot:N"),
        shelf + alt.Chart(alt.InlineData([{}])).mark_text(text=alt.expr("'Rated ' + hardness")),
    ],
    readouts=[ex.stat("Hardness", "{hardness}"), ex.tabulate("log")],
    alt="The hardness is {hardness}.",
)


@ex.step
def cool(heat):
    return {"hours": 1000 + heat, "passed": heat == 7}


cooling = ex.figure(cool, ash, readouts=[ex.stat("Hours", "{hours}")], alt="It cools for {hours} hours.")


@ex.step
def trials():
    return {"scores": {"heat": range(1, 11), "score": [500 + heat for heat in range(1, 11)]}}


axes = {"x": "heat:Q", "y": "score:Q"}
trial = ex.figure(
    trials,
    chart=alt.Chart(ex.table("scores", at=heat), height=160).mark_rule().encode(x="heat:Q")
    + alt.Chart(ex.table("scores", tried=heat)).mark_circle().encode(**axes),
    readouts=[ex.stat("Score", "{scores.score}")],
    alt="The score is {scores.score}.",
)
