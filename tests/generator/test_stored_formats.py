"""What a release wrote must open in every later one. Never regenerate the folders that these tests read."""

import json
from pathlib import Path

from explorable.commands.show import show


def test_format_1_opens_whole():
    def frame(**spellings):
        return json.loads(show(Path(__file__).with_name("format_1"), "m.fig", spellings))

    ramp = {"x": [0, 1], "y": [2, 3], "values": [[0, 0.25], [0.5, 1]]}
    for mode, rate in [("Slow", 0.5), ("Slow", 1), ("Fast", 2)]:
        for k in (1, 2):
            assert frame(mode=mode, rate=str(rate), k=str(k)) == {
                "product": rate * k,
                "huge": 2**60 + k,
                "never": None,
                "day": f"2024-03-{29 + k}",
                "same": {"name": [f"row {n}" for n in range(12)], "v": [0.25] * 11 + [None]},
                "fine": ramp,
                "stepped": ramp,
                "cells": {"s": [{"x": [0, 1], "y": [0, 1], "values": [[1, 300], [None, 4]]}, None]},
            }
