"""Chapter 12: a network learns to tell late trips from punctual ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import explorable as ex
from backprop import ACTIVATIONS, Activation, Network, train
from network_diagram import WIDTH, links_of, network_marks, outline, thumbnails_of
from trip_charts import trip_map, trip_marks
from trips import SHAPES, Trips, grid, make_trips, standardise, surface, trip_table

# Most happens early, so the early epochs are kept closer together.
EPOCHS = [0, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 100, 120, 140, 160, 180, 200, 220, 240, 260, 280, 300]
EPOCHS += [330, 360, 400, 450, 500, 600, 700, 800, 1000, 1200, 1500]

epoch = ex.play(EPOCHS, default=EPOCHS[-1], label="Epoch", per_second=7)
shape = ex.choice(SHAPES, default="Spiral", label="Data")
neurons = ex.choice([2, 3, 4, 8], default=8, label="Neurons")
layers = ex.choice([1, 2], default=2, label="Layers")
activation = ex.choice(ACTIVATIONS, label="Activation")


@ex.step
def journeys(shape: str) -> Trips:
    # Clearer shapes than in earlier chapters, so that what holds a network back is its size and not the noise.
    return make_trips(shape, train=200, test=200, noise=0.1 if shape == "Spiral" else 0.16)


@ex.step
def dots(journeys: Trips) -> ex.Frame:
    """Rounded to less than a pixel."""
    return {"train_trips": trip_table(journeys.train.round(2), journeys.train_late)}


@ex.step
def history(journeys: Trips, neurons: int, layers: int, activation: Activation) -> list[Network]:
    """The network at each of EPOCHS. One run of training serves them all."""
    start = Network([2, *[neurons] * layers, 1], activation)
    return list(train(start, standardise(journeys.train), journeys.train_late, EPOCHS))


@ex.step
def progress(history: list[Network], journeys: Trips) -> ex.Frame:
    training, test = standardise(journeys.train), standardise(journeys.test)
    scores = [
        {
            "epoch": epoch,
            "training": round(network.loss(training, journeys.train_late), 3),
            "test": round(network.loss(test, journeys.test_late), 3),
            "accuracy": np.mean((network.probability(test) > 0.5) == journeys.test_late),
        }
        for epoch, network in zip(EPOCHS, history, strict=True)
    ]
    worst = max(row[name] for row in scores for name in ("training", "test"))
    return {"scores": scores, "worst": worst, "parameter_count": history[0].parameters.size}


@ex.step
def layout(neurons: int, layers: int) -> ex.Frame:
    return outline([2, *[neurons] * layers, 1])


@ex.step
def wiring(history: list[Network]) -> ex.Frame:
    return links_of(history)


@ex.step(over=epoch)
def responses(history: list[Network], epoch: list[int]) -> Iterator[ex.Frame]:
    for wanted in epoch:
        yield thumbnails_of(history[EPOCHS.index(wanted)])


@ex.step(over=epoch)
def verdict(history: list[Network], epoch: list[int]) -> Iterator[ex.Frame]:
    """The score is smooth where the probability is a cliff, so a coarse grid of it still gives a true boundary."""
    rows = standardise(grid(44))
    for wanted in epoch:
        score = history[EPOCHS.index(wanted)].score(rows)
        reach = min(np.ceil(4 * np.abs(score).max()) / 4, 8)  # a young network's small scores need finer steps
        yield {"score": surface(score, levels=128, limits=(-reach, reach))}


# The colour of each score's probability, so that the map is shaded by p.
BY_PROBABILITY = [
    ex.colors.diverging[0 if score < 0 else 2][:7] + f"{round(85 * abs(np.tanh(score / 2))):02x}"
    for score in np.linspace(-8, 8, 32)
]
LEFT, RIGHT, FLOOR, CEILING = -4.2, 5.5, -5.0, -3.75  # the strip under the network


def loss_strip(name: str, colour: str) -> Any:
    """The loss so far, drawn small and in step with the slider."""
    x = f"{LEFT} + {RIGHT - LEFT:.2f} * indexof({EPOCHS}, datum.epoch) / {len(EPOCHS) - 1}"
    y = f"{FLOOR} + {CEILING - FLOOR} * datum.{name} / worst"
    return ex.curve("scores", x=x, y=y, upto=epoch, color=colour, strokeWidth=1.8, size=30)


diagram = ex.canvas(
    network_marks(moment=f"indexof({EPOCHS}, epoch)"),
    ex.rule(x=LEFT, x2=RIGHT, y=FLOOR, color="faint"),
    ex.label(text="Loss", x=-5.1, y=(FLOOR + CEILING) / 2, fontWeight=600),
    loss_strip("test", "orange"),
    loss_strip("training", "blue"),
    x=(-WIDTH / 2, WIDTH / 2),
    y=(-5.2, 5.2),
    height=420,
)
boundary = trip_map(
    ex.heatmap("score", domain=(-8, 8), ramp=BY_PROBABILITY, legend=False),
    ex.contour("score", 0, width=1.2),
    trip_marks(size=30),
    height=320,
)
SCORES = [
    ex.stat("Training loss", "{scores.training:.3f}", color="blue"),
    ex.stat("Test loss", "{scores.test:.3f}", color="orange"),
    ex.stat("Test accuracy", "{scores.accuracy:.1%}"),
]

playground = ex.figure(
    dots,
    layout,
    wiring,
    responses,
    verdict,
    progress,
    chart=[
        ex.panel(diagram, share=1.1, phone_height=258),
        ex.panel(boundary.properties(height=420), phone_height=184),
    ],
    readouts=SCORES,
    alt="A network with {layers:# hidden layer|# hidden layers} of {neurons} neurons, "
    "beside its map of the {shape} trips. After {epoch} epochs it gets {scores.accuracy:.1%} "
    "of the test trips right.",
)


@ex.step
def largest(journeys: Trips) -> list[Network]:
    """The history of the network that the rest of the chapter studies."""
    return history(journeys, neurons=8, layers=2, activation=ACTIVATIONS["tanh"])


@ex.step
def largest_progress(largest: list[Network], journeys: Trips) -> ex.Frame:
    return progress(largest, journeys)


@ex.step(over=epoch)
def largest_verdict(largest: list[Network], epoch: list[int]) -> Iterator[ex.Frame]:
    yield from verdict(largest, epoch)


losses = ex.plot(
    ex.curve("scores", y="test", color="orange", opacity=0.2),
    ex.curve("scores", y="test", upto=epoch, color="orange", size=70, clip=False),
    ex.curve("scores", y="training", opacity=0.2),
    ex.curve("scores", y="training", upto=epoch, size=70, clip=False),
    x=ex.axis("epoch", "Epoch (square-root scale)", (0, EPOCHS[-1]), scale="sqrt", ticks=[0, 100, 500, 1500]),
    y=ex.axis("loss", "Log loss"),
)
learning = ex.figure(
    dots,
    largest_verdict,
    largest_progress,
    chart=[
        ex.panel(losses, pick=ex.pick(x=epoch), rescale="y", phone_height=190),
        ex.panel(boundary, phone_height=250),
    ],
    readouts=SCORES,
    alt="After {epoch} epochs the training loss is {scores.training:.3f} and the test loss {scores.test:.3f}.",
)
