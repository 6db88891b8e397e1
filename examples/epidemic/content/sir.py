"""The susceptible, infectious, recovered model of an epidemic, with a spell of fewer contacts."""

from typing import Any

import altair as alt
import numpy as np
from scipy.integrate import odeint
from scipy.special import lambertw

import explorable as ex

DAYS = np.arange(241)
INFECTIOUS_DAYS = 7
SPELL_DAYS = 60
FIRST_CASES = 1e-4

r0 = ex.choice([2, 2.5, 3], default=2.5, label="R₀")
cut = ex.slider(np.linspace(0, 0.8, 9), default=0.4, format=".0%", label="Contacts cut")
start = ex.slider(range(0, 81, 8), default=32, label="From day")
vaccinated = ex.slider(np.linspace(0, 0.9, 19), default=0.3, format=".0%", label="Vaccinated")


def simulate(r0: float, cut: float, start: int) -> Any:
    """The susceptible and infectious shares on each of DAYS."""

    def change(day: float, shares: Any, contacts: float) -> list[float]:
        susceptible, infectious = shares
        infections = r0 * contacts * susceptible * infectious / INFECTIOUS_DAYS
        return [-infections, infections - infectious / INFECTIOUS_DAYS]

    # Before, during and after the spell, so that the solver never steps across a jump.
    stop = start + SPELL_DAYS
    path = np.array([[1 - FIRST_CASES, FIRST_CASES]])
    for first, last, contacts in [(0, start, 1), (start, stop, 1 - cut), (stop, DAYS[-1], 1)]:
        days = DAYS[(first <= DAYS) & (last >= DAYS)]
        solved = odeint(change, path[-1], days, args=(contacts,), tfirst=True, atol=1e-12)
        path = np.vstack([path, solved[1:]])
    return path.T


@ex.step
def unchecked(r0: float) -> ex.Frame:
    infectious = simulate(r0, cut=0, start=0)[1]
    return {"unchecked": {"day": DAYS, "infectious": infectious.round(4)}, "unchecked_peak": infectious.max()}


@ex.step
def checked(r0: float, cut: float, start: int) -> ex.Frame:
    susceptible, infectious = simulate(r0, cut, start)
    return {
        "checked": {"day": DAYS, "infectious": infectious.round(4)},
        "spell": [{"first": start, "last": start + SPELL_DAYS}],
        "peak": infectious.max(),
        "infected": 1 - susceptible[-1],
    }


spell = alt.Chart(ex.table("spell")).mark_rect(color=ex.colors.blue_tint).encode(x="first:Q", x2="last")
curves = ex.plot(
    ex.curve("unchecked", color="muted", strokeDash=[5, 4]),
    ex.curve("checked", color="orange", strokeWidth=3),
    x=ex.axis("day", "Days since the first cases"),
    y=ex.axis("infectious", "Infectious at once", format="%"),
)
wave = ex.figure(
    unchecked,
    checked,
    chart=spell + curves,
    readouts=[
        ex.stat("Peak", "{peak:.1%}", color="orange"),
        ex.stat("Without the cut", "{unchecked_peak:.1%}"),
        ex.stat("Infected in all", "{infected:.0%}"),
    ],
    alt="With contacts cut by {cut:.0%} from day {start}, the peak is {peak:.1%} and not {unchecked_peak:.1%}.",
    tolerance=2e-4,
)


def final_size(r0: float, vaccinated: Any) -> Any:
    """The share of everyone that a whole outbreak infects. It solves z = s (1 − exp(−R₀ z))."""
    susceptible = 1 - vaccinated
    reach = np.maximum(r0 * susceptible, 1 + 1e-6)
    return (susceptible * (1 + lambertw(-reach * np.exp(-reach)).real / reach)).round(4)


@ex.step
def immunity(r0: float) -> ex.Frame:
    shares = np.linspace(0, 0.9, 91)
    return {"sizes": {"share": shares, "size": final_size(r0, shares)}, "threshold": 1 - 1 / r0}


@ex.step
def campaign(r0: float, vaccinated: float) -> ex.Frame:
    size = final_size(r0, vaccinated)
    return {"size": size, "stopped": size == 0}


outbreaks = ex.plot(
    alt.Chart(ex.table("sizes")).mark_area(color=ex.colors.orange_tint),
    ex.curve("sizes", color="orange"),
    ex.marker(x="vaccinated", y="size", color="ink", size=120),
    x=ex.axis("share", "Vaccinated", format="%"),
    y=ex.axis("size", "Ever infected", format="%"),
    height=260,
)
herd = ex.figure(
    immunity,
    campaign,
    chart=ex.panel(outbreaks, pick=ex.pick(x=vaccinated)),
    alt="With {vaccinated:.0%} vaccinated, an outbreak infects {size:.0%} of everyone.",
    tolerance=2e-4,
)


@ex.claim
def an_early_hard_cut_only_delays_the_peak() -> None:
    early = wave.at(cut=0.8, start=8)
    assert early["peak"] > 0.95 * early["unchecked_peak"]


@ex.claim
def a_gentler_later_cut_halves_it() -> None:
    later = wave.at(cut=0.4, start=24)
    assert later["peak"] < 0.5 * later["unchecked_peak"]
