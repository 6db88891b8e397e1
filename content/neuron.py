"""Chapter 12, close up: one neuron on its own, and each neuron of a trained network."""

from typing import Any

import altair as alt
import numpy as np

import explorable as ex
import networks
from backprop import ACTIVATIONS, Activation, Network
from diagram import PALE, UNIT, paper
from network_diagram import WIDTH, links_of, network_marks, outline, thumbnails_of
from trips import delay_axis, grid, share_axis, standardise, surface, trip_marks

w1 = ex.slider(np.linspace(-2, 2, 9), default=1.5, label="w₁ (delay)", format="+.1f")
w2 = ex.slider(np.linspace(-2, 2, 9), default=1, label="w₂ (share)", format="+.1f")
b = ex.slider(np.linspace(-2, 2, 5), default=0, label="Bias b", format="+.0f")
bend = ex.choice(ACTIVATIONS, label="Activation")
chosen = ex.probe(17, points="spots", default=10, label="Neuron")

largest = networks.largest  # a step that those below take as an argument

PAPER = paper(WIDTH, 8.8, centre=(0, 0.8))


def on_trip_axes(layer: alt.Chart) -> alt.Chart:
    placed: alt.Chart = layer.encode(x=delay_axis("x"), y=share_axis("y"))
    return placed


@ex.step
def graph(bend: Activation) -> dict[str, Any]:
    score = np.linspace(-3, 3, 61)
    return {"curve": {"score": score.round(1), "output": bend.bend(score).round(3)}}


@ex.step
def respond(w1: float, w2: float, b: float, bend: Activation) -> dict[str, Any]:
    return {"response": surface(bend.bend(standardise(grid(18)) @ [w1, w2] + b), levels=129, limits=(-1, 1))}


single = ex.figure(
    graph,
    respond,
    chart=[
        ex.panel(
            on_trip_axes(ex.heatmap("response", domain=(-1, 1), legend="Output")).properties(height=300),
            phone_height=220,
        ),
        ex.panel(
            alt.Chart(ex.table("curve"), height=300)
            .mark_line(color=ex.colors.ink)
            .encode(x=alt.X("score:Q", title="Score"), y=alt.Y("output:Q", title="Output").scale(domain=(-2, 2))),
            phone_height=150,
        ),
    ],
    alt="The output of one {bend} neuron with weights {w1} and {w2} and bias {b}, over both features.",
)


@ex.step
def anatomy(largest: list[Network]) -> dict[str, Any]:
    network = largest[-1]
    drawing = outline(network.sizes)
    return drawing | links_of([network]) | thumbnails_of(network) | {"spots": drawing["frames"][2:]}


@ex.step
def enlarge(largest: list[Network], chosen: int) -> dict[str, Any]:
    *hidden, p = largest[-1].forward(standardise(grid(64)))[1:]
    layer, number = divmod(chosen, 8)
    return {
        "enlarged": surface(np.hstack([*hidden, 2 * p - 1])[:, chosen], levels=64, limits=(-1, 1)),
        "name": "The output neuron" if layer == 2 else f"Layer {layer + 1}, neuron {number + 1}",
    }


halo = (
    alt.Chart(ex.table("spots", at=chosen))
    .mark_point(shape="square", filled=False, stroke=ex.colors.ink, strokeWidth=3, strokeJoin="round", tooltip=None)
    .encode(**PAPER, size=alt.value(alt.expr(f"pow(2 * datum.half * {UNIT} + 3, 2)")))
)
inside = ex.figure(
    networks.dots,
    anatomy,
    enlarge,
    chart=[
        ex.panel(
            alt.layer(network_marks(PAPER, moment="0", lit="datum.target == chosen"), halo, height=360),
            pick=chosen,
            share=1.1,
            phone_height=255,
        ),
        ex.panel(
            alt.layer(
                on_trip_axes(ex.heatmap("enlarged", domain=(-1, 1), ramp=PALE, legend=False)),
                on_trip_axes(ex.contour("enlarged", 0, width=1.2)),
                trip_marks("train", size=26),
                title=alt.Title(alt.expr("name")),
                height=360,
            ),
            phone_height=250,
        ),
    ],
    alt="{name} of a network trained on the {shape} trips, and its response over both features.",
)
