import pytest

from support.counting import CountingSite


@pytest.fixture
def counting(tmp_path):
    return CountingSite(tmp_path / "site")
