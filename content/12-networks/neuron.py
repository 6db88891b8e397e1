"""Chapter 12, close up: one neuron on its own, and each neuron of a trained network."""

import altair as alt
import numpy as np

import explorable as ex
import networks
from backprop import ACTIVATIONS, Activation, Network
from looks import PALE
from network_diagram import WIDTH, links_of, network_marks, outline, square_outline, thumbnails_of
from trip_charts import trip_map, trip_marks
from trips import grid, standardise, surface

w1 = ex.slider(np.linspace(-2, 2, 9), default=1.5, label="w₁ (delay)", format="+.1f")
w2 = ex.slider(np.linspace(-2, 2, 9), default=1, label="w₂ (share)", format="+.1f")
b = ex.slider(np.linspace(-2, 2, 5), default=0, label="Bias b", format="+.0f")
bend = ex.choice(ACTIVATIONS, label="Activation")
chosen = ex.probe(17, points="spots", default=10, label="Neuron")

largest = networks.largest  # a step that those below take as an argument


@ex.step
def graph(bend: Activation) -> ex.Frame:
    score = np.linspace(-3, 3, 61)
    return {"curve": {"score": score.round(1), "output": bend.bend(score).round(3)}}


@ex.step
def respond(w1: float, w2: float, b: float, bend: Activation) -> ex.Frame:
    return {"response": surface(bend.bend(standardise(grid(18)) @ [w1, w2] + b), levels=129, limits=(-1, 1))}


response = trip_map(ex.heatmap("response", domain=(-1, 1), legend="Output"), height=300)
activation = ex.plot(
    ex.curve("curve", color="ink"),
    x=ex.axis("score", "Score"),
    y=ex.axis("output", "Output", (-2, 2)),
    height=300,
)
single = ex.figure(
    graph,
    respond,
    chart=[ex.panel(response, phone_height=220), ex.panel(activation, phone_height=150)],
    alt="The output of one {bend} neuron with weights {w1} and {w2} and bias {b}, over both features.",
)


@ex.step
def anatomy(largest: list[Network]) -> ex.Frame:
    network = largest[-1]
    drawing = outline(network.sizes)
    return drawing | links_of([network]) | thumbnails_of(network) | {"spots": drawing["frames"][2:]}


@ex.step
def enlarge(largest: list[Network], chosen: int) -> ex.Frame:
    *hidden, p = largest[-1].forward(standardise(grid(64)))[1:]
    layer, number = divmod(chosen, 8)
    return {
        "enlarged": surface(np.hstack([*hidden, 2 * p - 1])[:, chosen], levels=64, limits=(-1, 1)),
        "name": "The output neuron" if layer == 2 else f"Layer {layer + 1}, neuron {number + 1}",
    }


SIDE = ex.pixels("2 * datum.half").expr
diagram = ex.canvas(
    network_marks(moment="0", lit="datum.target == chosen"),
    square_outline("spots", at=chosen, size=alt.expr(f"pow({SIDE} + 3, 2)"), strokeWidth=3),
    x=(-WIDTH / 2, WIDTH / 2),
    y=(-3.6, 5.2),
    height=360,
)
enlarged = trip_map(
    ex.heatmap("enlarged", domain=(-1, 1), ramp=PALE, legend=False),
    ex.contour("enlarged", 0, width=1.2),
    trip_marks(size=26),
    title=alt.Title(alt.expr("name")),
    height=360,
)
inside = ex.figure(
    networks.dots,
    anatomy,
    enlarge,
    chart=[ex.panel(diagram, pick=chosen, share=1.1, phone_height=255), ex.panel(enlarged, phone_height=250)],
    alt="{name} of a network trained on the {shape} trips, and its response over both features.",
)
