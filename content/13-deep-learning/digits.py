"""Chapter 13: a signal travels from a digit's pixels to ten probabilities."""

from functools import partial
from typing import Any

import altair as alt
import numpy as np

import explorable as ex
from digit_reader import HIDDEN, Floats, Reader, explained_by_digit, train_reader
from looks import INK, VIVID, either
from wording import probability_text

LAST_LAYER = 3

column = ex.slider(range(1, 6), default=4, label="Column")
row = ex.slider(range(1, 5), default=4, label="Row, from the bottom")
signal = ex.play(np.linspace(0, LAST_LAYER, 25), default=LAST_LAYER, label="Layer", format=".1f", per_second=8)
layer = ex.choice({"First": 1, "Second": 2}, label="Hidden layer")
unit = ex.slider(range(1, HIDDEN + 1), label="Neuron")

STRONGEST = 36  # links drawn into each layer
PIXEL = 0.36
# Where each pixel and each neuron is drawn, as rows of (x, y).
PLACES = [
    np.array([(-4.75 + PIXEL * (n % 8 - 3.5), -0.3 - PIXEL * (n // 8 - 3.5)) for n in range(64)]),
    np.column_stack([[-1.7] * HIDDEN, np.linspace(4, -4.6, HIDDEN)]),
    np.column_stack([[0.45] * HIDDEN, np.linspace(4, -4.6, HIDDEN)]),
    np.column_stack([[2.6] * 10, np.linspace(3.6, -4.2, 10)]),
]


def tile(pixels: Floats, x: float, y: float, side: float, **precision: Any) -> ex.Surface:
    """64 pixels as a square picture. An image's first row is its top, and a surface's is its bottom."""
    reach = side * 7 / 16
    return ex.Surface(pixels.reshape(8, 8)[::-1], x=(x - reach, x + reach), y=(y - reach, y + reach), **precision)


def handwriting(pixels: Floats, x: float, y: float, side: float) -> ex.Surface:
    return tile(pixels, x, y, side, levels=17, limits=(0, 1))


@ex.step
def reader() -> Reader:
    return train_reader()


@ex.step
def on_offer(reader: Reader) -> list[int]:
    """Twenty test digits: the first of each kind, five that the network only just gets, and its five worst mistakes."""
    probabilities = reader.layers()[-1]
    right = probabilities.argmax(axis=1) == reader.truth
    by_confidence = np.argsort(probabilities.max(axis=1))
    firsts = [np.argmax(reader.truth == digit) for digit in range(10)]
    doubts, mistakes = by_confidence[right[by_confidence]], by_confidence[~right[by_confidence]][::-1]
    return [int(n) for n in [*firsts, *doubts[:5], *mistakes[:5]]]


@ex.step
def facts(reader: Reader, on_offer: list[int]) -> ex.Frame:
    *layers, probabilities = reader.layers()
    wrong = probabilities.argmax(axis=1) != reader.truth
    explained = [explained_by_digit(activations, reader.truth) for activations in layers]
    return {
        "accuracy": 1 - wrong.mean(),
        "parameters": sum(part.size for part in reader.model.coefs_ + reader.model.intercepts_),
        "mistake_confidence": probability_text(probabilities[on_offer[15]].max()),
        **dict(zip(["pixels", "first", "second"], explained, strict=True)),
    }


@ex.step
def tray(reader: Reader, on_offer: list[int]) -> ex.Frame:
    wrong = reader.model.predict(reader.images) != reader.truth
    places = [(n % 5 + 1, 4 - n // 5) for n in range(20)]
    return {
        "offered": [
            {"across": x, "down": y, "wrong": wrong[n], "picture": handwriting(reader.images[n], x, y, 0.84)}
            for n, (x, y) in zip(on_offer, places, strict=True)
        ]
    }


@ex.step
def read(reader: Reader, on_offer: list[int], column: int, row: int) -> ex.Frame:
    chosen = on_offer[5 * (4 - row) + column - 1]
    layers = [activations[chosen] for activations in reader.layers()]
    nodes, links = [], []
    for depth, weights in enumerate(reader.model.coefs_, start=1):
        for number, ((x, y), activation) in enumerate(zip(PLACES[depth].round(2), layers[depth], strict=True)):
            nodes.append({"depth": depth, "number": number, "x": x, "y": y, "activation": round(activation, 6)})
        carried = layers[depth - 1][:, None] * weights
        for link in np.sort(np.argsort(-np.abs(carried), axis=None)[:STRONGEST]):
            source, target = divmod(link, weights.shape[1])
            ends = np.round([*PLACES[depth - 1][source], *PLACES[depth][target]], 2)
            share = round(carried[source, target] / np.abs(carried).max(), 2)
            links.append({"depth": depth, **dict(zip(["x", "y", "to_x", "to_y"], ends, strict=True)), "carried": share})
    answer, written = layers[-1].argmax(), reader.truth[chosen]
    return {
        "image": handwriting(layers[0], -4.75, -0.3, 8 * PIXEL),
        "nodes": nodes,
        "links": links,
        "written": written,
        "answer": answer,
        "confidence": layers[-1].max(),
        "correct": answer == written,
    }


@ex.step
def announce(read: ex.Frame, signal: float) -> ex.Frame:
    """The network has no answer until the signal reaches its last layer."""
    if signal < LAST_LAYER:
        return {"arrived": False, "read_as": None, "sureness": None, "news": "The signal is still on its way."}
    sureness = probability_text(read["confidence"])
    news = f"It reads {read['answer']}, with a probability of {sureness}."
    return {"arrived": True, "read_as": read["answer"], "sureness": sureness, "news": news}


pictures = partial(ex.heatmap, domain=(0, 1), ramp=INK, smooth=False, legend=False)
heading = partial(ex.label, fontWeight=600)
cross = partial(ex.label, text="×", color="orange", fontSize=16, fontWeight=700)

BOX = ex.pixels(0.92, squared=True)
choices = ex.canvas(
    pictures("offered", column="picture"),
    ex.marker(x="column", y="row", shape="square", filled=False, size=BOX, strokeWidth=2.5, opacity=0.9),
    cross("offered", where="datum.wrong", x="datum.across + 0.32", y="datum.down + 0.29"),
    x=(0.45, 5.55),
    y=(0.45, 4.55),
    height=400,
)

# How far the signal has come along the links into a layer, from 0 to 1. A neuron lights up as it arrives.
TRAVELLED = "clamp(signal - datum.depth + 1, 0, 1)"
NODE = ex.pixels(0.47, squared=True)
links = ex.rule(
    "links",
    x2=f"lerp([datum.x, datum.to_x], {TRAVELLED})",
    y2=f"lerp([datum.y, datum.to_y], {TRAVELLED})",
    strokeWidth=ex.pixels("0.07 * pow(datum.carried, 2)"),
    opacity=0.5,
)
nodes = alt.Chart(ex.table("nodes")).transform_calculate(lit=f"datum.activation * pow({TRAVELLED}, 6)")
outputs = nodes.transform_filter("datum.depth == 3")
ACTIVATION = alt.Tooltip("activation:Q", title="Activation", format=".3f")
PERCENT = alt.expr("datum.activation > 0.999 ? '>99.9%' : format(datum.activation, '.1%')")
ANSWERED = "signal == 3 && datum.activation >= 0.01"
HEADINGS = {"Pixels": -4.75, "Layer 1": -1.7, "Layer 2": 0.45, "Probability": 3.7}
network = ex.canvas(
    links.encode(color=either("datum.carried > 0")),
    # The links fan out from behind the picture, and so do not hide it.
    ex.marker(x=-4.75, y=-0.3, shape="square", color="paper", size=ex.pixels(8 * PIXEL, squared=True)),
    pictures("image"),
    ex.marker(nodes, color="paper", stroke="muted", strokeWidth=1, size=NODE, tooltip=None),
    ex.marker(nodes, color="gold", opacity=alt.expr("datum.lit"), size=NODE, tooltip=[ACTIVATION]),
    heading(outputs, column="number", x=3.15),
    ex.rule(outputs, x=3.45, x2="3.48 + 1.1 * datum.lit", color="gold", strokeWidth=ex.pixels(0.4)),
    ex.label(outputs, text=PERCENT, x="3.6 + 1.1 * datum.lit", where=ANSWERED, align="left"),
    *(heading(text=text, x=x, y=4.7) for text, x in HEADINGS.items()),
    x=(-6.4, 6.4),
    y=(-5, 5),
    height=400,
)

reading = ex.figure(
    tray,
    read,
    announce,
    chart=[
        ex.panel(network, share=1.7, phone_height=280),
        ex.panel(choices, pick=ex.pick(x=column, y=row), phone_height=190),
    ],
    readouts=[
        ex.stat("Written", "{written}"),
        ex.stat("Read as", "{read_as}"),
        ex.stat("Confidence", "{sureness}", color="gold"),
    ],
    alt="The network is shown a handwritten {written}. {news}",
)


@ex.step
def study(reader: Reader, layer: int, unit: int) -> ex.Frame:
    activation, pull = reader.layers()[layer][:, unit - 1], reader.pull(layer)[:, unit - 1]
    favourites = reader.images[np.argsort(-activation)[:9]]
    by_digit = [activation[reader.truth == digit] for digit in range(10)]
    low, middle, high = np.round([np.quantile(group, [0.1, 0.5, 0.9]) for group in by_digit], 3).T
    return {
        "pull": tile(pull / np.abs(pull).max(), -1.7, -0.2, 2.9, levels=65, limits=(-1, 1)),
        "favourites": {"picture": [handwriting(x, 0.7 + n % 3, 0.8 - n // 3, 0.9) for n, x in enumerate(favourites)]},
        "by_digit": {"digit": range(10), "low": low, "middle": middle, "high": high},
        "explained": explained_by_digit(activation[:, None], reader.truth),
    }


portrait = ex.canvas(
    pictures("pull", domain=(-1, 1), ramp=VIVID),
    pictures("favourites", column="picture"),
    heading(text="Where it wants ink", x=-1.7, y=1.55),
    heading(text="What excites it most", x=1.7, y=1.55),
    x=(-3.25, 3.25),
    y=(-1.8, 1.8),
    height=240,
)
by_digit = ex.plot(
    alt.Chart(ex.table("by_digit")).mark_bar(color=ex.colors.gold),
    ex.rule("by_digit", y="low", y2="high", strokeWidth=1.5),
    x=ex.axis("digit:O", "Digit written"),
    y=ex.axis("middle", "Activation", (0, 1)),
    height=240,
)
tastes = ex.figure(
    study,
    chart=[portrait, by_digit],
    readouts=[ex.stat("Explained by the digit", "{explained:.0%}", color="gold")],
    alt="What excites neuron {unit} of the {layer} hidden layer. The digit explains {explained:.0%} of its variation.",
)


@ex.claim
def the_tray_has_right_readings_and_confident_mistakes() -> None:
    frames = [reading.at(column=x, row=y) for x in range(1, 6) for y in range(1, 5)]
    assert sum(frame["correct"] for frame in frames) >= 14
    worst, doubtful = reading.at(column=1, row=1), reading.at(column=1, row=2)
    assert not worst["correct"] and worst["confidence"] > 0.95
    assert doubtful["correct"] and doubtful["confidence"] < 0.6


@ex.claim
def each_layer_depends_more_on_the_digit_than_the_last() -> None:
    trained = train_reader()
    pixels, first, second = (explained_by_digit(layer, trained.truth) for layer in trained.layers()[:3])
    assert pixels + 0.05 < first < second - 0.05


@ex.claim
def second_layer_neurons_answer_more_alike_for_one_digit() -> None:
    def spread(name: str) -> float:
        tables = [tastes.at(layer=name, unit=n + 1)["by_digit"] for n in range(HIDDEN)]
        return float(np.mean([np.subtract(table["high"], table["low"]) for table in tables]))

    assert spread("Second") < 0.85 * spread("First")


@ex.claim
def most_neurons_fire_for_several_digits() -> None:
    medians = [tastes.at(layer="Second", unit=n + 1)["by_digit"]["middle"] for n in range(HIDDEN)]
    assert np.mean(np.sum(np.array(medians) > 0.5, axis=1) > 1) > 0.75
