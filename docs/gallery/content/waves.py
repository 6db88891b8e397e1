"""One figure for each kind of control."""

import altair as alt
import numpy as np

import explorable as ex

TIME = np.linspace(0, 4, 161)

frequency = ex.slider(np.linspace(0.25, 2, 8), default=1, label="Frequency", format=".2f", unit=" Hz")
shape = ex.choice({"Sine": np.sin, "Square": lambda phase: np.sign(np.sin(phase))})
damped = ex.toggle(label="Damped")


@ex.step
def signal(frequency, shape, damped):
    height = shape(2 * np.pi * frequency * TIME) * np.exp(-0.6 * TIME * damped)
    return {"curve": {"time": TIME, "height": height}, "energy": np.mean(height**2)}


wave = ex.figure(
    signal,
    chart=alt.Chart(ex.table("curve"), height=240)
    .mark_line()
    .encode(x=alt.X("time:Q", title="Time (s)"), y=alt.Y("height:Q", title="Height")),
    alt="A {shape} wave of {frequency} Hz, with a mean square of {energy:.2f}.",
)

sample = ex.resample(6, label="New walk")
moves = ex.play(range(121), default=40, label="Moves", per_second=20)


@ex.step
def wander(sample):
    east, north = np.vstack([[0, 0], np.random.default_rng(sample).normal(size=(120, 2)).cumsum(axis=0)]).T
    return {"path": {"moves": range(121), "east": east, "north": north, "distance": np.hypot(east, north)}}


EAST = ex.axis("east", "East (km)")
NORTH = ex.axis("north", "North (km)")
walk = ex.figure(
    wander,
    chart=ex.plot(ex.curve("path", upto=moves, size=140), x=EAST, y=NORTH),
    alt="After {moves:# move|# moves} the walker is {path.distance:.1f} km from the start.",
)

east = ex.slider(np.linspace(-2, 2, 21), default=0.6, format=".1f")
north = ex.slider(np.linspace(-2, 2, 21), default=-0.4, format=".1f")


def elevation(x, y):
    return 100 * np.exp(-((x - 0.8) ** 2) - y**2) + 60 * np.exp(-2 * (x + 1) ** 2 - (y - 0.8) ** 2)


@ex.step
def terrain():
    return {"land": ex.Surface(elevation(*np.meshgrid(*[np.linspace(-2, 2, 60)] * 2)), x=(-2, 2), y=(-2, 2))}


@ex.step
def survey(east, north):
    return {"metres": elevation(east, north)}


land = ex.plot(
    ex.heatmap("land", domain=(0, 100), ramp=ex.colors.sequential, legend="Height (m)"),
    ex.contour("land", [20, 40, 60, 80], color=ex.colors.muted, width=0.7),
    ex.marker(x="east", y="north", size=160, color="orange"),
    x=EAST,
    y=NORTH,
)
hills = ex.figure(
    terrain,
    survey,
    chart=ex.panel(land, pick=ex.pick(x=east, y=north)),
    alt="At {east} east and {north} north the land is {metres:.0f} m high.",
)

town = ex.probe(30, points="towns", label="Town")


@ex.step
def country():
    x, y = np.random.default_rng(1).uniform(0, 100, (2, 30))
    gaps = np.sort(np.hypot(x - x[:, None], y - y[:, None]))[:, 1]
    return {"towns": {"x": x, "y": y}, "loneliest": gaps.argmax()}


@ex.step
def nearest(country, town):
    x, y = country["towns"].values()
    distances = np.hypot(x - x[town], y - y[town])
    closest = np.argsort(distances)[1:4]
    roads = {"x": [x[town]] * 3, "y": [y[town]] * 3, "to_x": x[closest], "to_y": y[closest]}
    return {"roads": roads, "shortest": distances[closest[0]]}


towns = ex.figure(
    country,
    nearest,
    chart=ex.plot(
        ex.rule("roads", x2="to_x", y2="to_y", color="orange", strokeWidth=2),
        ex.marker("towns", size=70, tooltip=None),
        x=ex.axis("x", "East (km)"),
        y=ex.axis("y", "North (km)"),
    ),
    readouts=[ex.stat("Nearest town", "{shortest:.1f} km", color="orange")],
    alt="The nearest town is {shortest:.1f} km away.",
)

interest = ex.choice(["None", "Monthly", "Yearly"], default="Yearly", label="Interest paid")
rate = ex.slider({"Monthly": [0.001, 0.0025, 0.005], "Yearly": [0.01, 0.02, 0.04, 0.08]}, given=interest, format=".2%")


@ex.step
def grow(interest, rate):
    years = np.arange(21)
    balance = 100 * (1 + (rate or 0)) ** (years * (12 if interest == "Monthly" else 1))
    return {"balances": {"year": years, "balance": balance}, "final": balance[-1]}


savings = ex.figure(
    grow,
    chart=alt.Chart(ex.table("balances"), height=240)
    .mark_bar()
    .encode(x=alt.X("year:O", title="Year"), y=alt.Y("balance:Q", title="Balance (€)")),
    alt="100 grows to {final:.0f} in twenty years.",
)
