"""The course stays quick to edit. One object that the cache cannot look into is enough to undo that."""

import os
from pathlib import Path

from explorable.cache import store
from support.sites import REPOSITORY


def test_an_edit_to_a_chart_needs_neither_every_module_nor_any_claim(course):
    cache = Path(os.environ.get("COURSE_SITE", REPOSITORY), ".explorable")
    outline = store.load(cache / "computed").outline
    assert outline.separable
    assert store.load(cache / "verdicts").keys() == {name for name, module in outline.modules.items() if module.claims}
