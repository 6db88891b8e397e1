"""Enough colours for every category, and text that stays readable in the dark theme."""

import colorsys

from explorable import colors
from explorable.charts.domains import Reach
from explorable.charts.draft import Draft, marks, update_of
from explorable.charts.poster import Scene
from explorable.expressions import nodes
from explorable.frames.catalog import Json

# After the theme's eight. They are of middling lightness, so that they show on a light and on a dark page.
MORE_CATEGORIES = ("#8c5a3c", "#f08cb4", "#7cb342", "#6a5acd", "#00b8c4", "#f0b27a", "#6b7a1e", "#e8503a", "#b39ddb")
SPARE_COLOURS = 12  # for categories that a sample of the frames missed
GOLDEN_TURN = 0.381966
# The stylesheet swaps these in the dark theme, as they are spelt here.
DARK_TEXT = {"black", "#000", colors.ink, colors.muted}
LIGHT_TEXT = {"white", colors.paper}
DARKENED_FILLS = {*LIGHT_TEXT, colors.blue_tint, colors.orange_tint, colors.grid, colors.faint}
SWAPPED_FILLS = {"black", "#000", colors.ink}


def category_colours(count: int) -> list[str]:
    found = dict.fromkeys([*colors.categories, *MORE_CATEGORIES])
    turn = 0
    while len(found) < count:
        turn += 1
        lightness = 0.36 + 0.3 * (turn * 0.7548777 % 1)
        shade = colorsys.hls_to_rgb(turn * GOLDEN_TURN % 1, lightness, 0.4 + 0.4 * (turn * 0.5698403 % 1))
        found["#" + bytes(round(255 * part) for part in shade).hex()] = None
    return list(found)[:count]


def colour_every_category(draft: Draft, reaches: dict[str, Reach]) -> None:
    """Vega starts its colours again when they run out. A range that the author chose is left as it is."""
    if draft.vega["config"].get("range", {}).get("category") != list(colors.categories):
        return
    counts = [
        len(reaches[name].categories) + SPARE_COLOURS * (not all(answer.exact for answer in reaches[name].answers))
        for name, scale in draft.scales.items()
        if scale.get("range") == "category"
    ]
    in_facets = any(scale.get("range") == "category" for mark in marks(draft.vega) for scale in mark.get("scales", ()))
    count = max([*counts, len(colors.categories) + SPARE_COLOURS * in_facets])
    draft.vega["config"]["range"]["category"] = category_colours(count)


def keep_text_readable(vega: Json, scenes: list[Scene]) -> None:
    """Text follows the dark theme only if what it lies on turns dark, or light, with it.

    Colours in CSS ignore letter case, and the stylesheet's selectors do not.
    """
    under: dict[str, list[str | None]] = {}
    for name, fills in (pair for scene in scenes for pair in scene.under):
        under.setdefault(name, []).extend(fills)
    for mark in marks(vega):
        cells = [
            fill for fill in under.get(mark.get("name", ""), ()) if fill and fill not in DARKENED_FILLS | SWAPPED_FILLS
        ]
        if 2 * len(cells) <= len(under.get(mark.get("name", ""), ())):
            continue
        # The theme's own hues get lighter, so light text on them is best swapped for dark.
        kept = DARK_TEXT if set(cells) <= set(colors.categories) else DARK_TEXT | LIGHT_TEXT | set(colors.categories)
        for rule in nodes(update_of(mark).get("fill")):
            if isinstance(rule.get("value"), str) and rule["value"] in kept:
                rule["value"] = "BLACK" if rule["value"] == "#000" else rule["value"].upper()


def has_own_background(vega: Json) -> bool:
    """Such a chart keeps all of its colours in the dark theme."""
    return "background" in vega
