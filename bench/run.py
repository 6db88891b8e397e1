"""Prints the table in docs/speed.md. Name groups to run only those: forest scale prose course commands reading."""

import sys
import tempfile
from pathlib import Path

from builds import commands, course, forest, prose, scale
from reading import reading

GROUPS = {group.__name__: group for group in (forest, scale, prose, course, commands, reading)}

if __name__ == "__main__":
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="explorable-bench-") as folder:
        for name in sys.argv[1:] or GROUPS:
            GROUPS[name](Path(folder))
