import os
from pathlib import Path

import pytest

from browser.audits import audit
from support.sites import REPOSITORY

CONTENT = Path(os.environ.get("COURSE_SITE", REPOSITORY)) / "content"


@pytest.mark.parametrize("name", sorted(page.stem for page in CONTENT.rglob("[!_.]*.md")))
def test_page_is_accessible_fits_a_phone_and_holds_still(read, course, name):
    audit(read(course, f"{name}.html", width=360, height=740))
