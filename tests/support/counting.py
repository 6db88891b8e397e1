"""A site whose modules note each import and each run of a step."""

from collections import Counter

from support.sites import Site

TALLY = """
import os


def tally(name):
    with open(os.environ["TALLY_FILE"], "a") as file:
        file.write(name + "\\n")
"""


class CountingSite(Site):
    def __init__(self, root):
        super().__init__(root)
        self.log = root.parent / "tally.txt"
        self.env = {"TALLY_FILE": str(self.log)}
        self.write({"content/_tally.py": TALLY})

    def run(self, *arguments, env=None, **options):
        return super().run(*arguments, env=self.env | (env or {}), **options)

    def tallied(self):
        counts = Counter(self.log.read_text().split() if self.log.exists() else [])
        self.log.unlink(missing_ok=True)
        return counts

    def runs(self, *arguments, **options):
        """Build, and count what ran."""
        self.build(*arguments, **options)
        return self.tallied()
