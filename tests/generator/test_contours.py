import json
import re

import numpy as np
import pytest
import vl_convert

from explorable.config import THEME


def rings(path):
    """Each as its corners, in an order that does not depend on where it starts."""
    points = [np.array(re.findall(r"-?[\d.]+", ring), float).reshape(-1, 2) for ring in path.split("M")[1:]]
    return sorted(sorted({(round(x, 2), round(y, 2)) for x, y in ring}) for ring in points)


@pytest.fixture(scope="module")
def contour_path():
    from py_mini_racer import MiniRacer

    with MiniRacer() as machine:
        machine.eval((THEME / "runtime/contours.js").read_text().replace("export ", ""))
        yield lambda *arguments: machine.call("contourPath", *arguments)


@pytest.mark.parametrize("seed", range(12))
def test_contours_are_those_that_vega_draws(contour_path, seed):
    chance = np.random.default_rng(seed)
    width, height = map(int, chance.integers(2, 12, 2))
    # Steps of a quarter put crossings on numbers that round one way only.
    grid = {"width": width, "height": height, "values": chance.choice([-1, 1, 1, -3], width * height).tolist()}
    spec = {
        "data": [{"name": "g", "values": [grid], "transform": [{"type": "isocontour", "thresholds": [0]}]}],
        "marks": [
            {"type": "path", "from": {"data": "g"}, "transform": [{"type": "geopath", "field": "datum.contour"}]}
        ],
    }
    (theirs,) = vl_convert.vega_to_scenegraph(json.dumps(spec))["scenegraph"]["items"][0]["items"][0]["items"]
    assert rings(contour_path(grid, 0, [0, width, 0, height])) == rings(theirs["path"])


def test_a_missing_value_is_a_hole_and_winds_the_other_way(contour_path):
    path = contour_path({"width": 3, "height": 3, "values": [1] * 4 + [None] + [1] * 4}, -1, [0, 3, 0, 3])
    outlines = [np.array(re.findall(r"[\d.]+", ring), float).reshape(-1, 2).T for ring in path.split("M")[1:]]
    assert sorted((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in outlines) == [-0.5, 8.5]
