"""An error that lists what may be chosen leaves no name out."""

import pytest

import explorable as ex
from explorable.errors import suggest

NAMES = [f"{number:02}-kind" for number in range(120)]


def test_every_name_is_listed_when_none_is_close():
    assert suggest("zzz", NAMES) == f"Choose from: {', '.join(NAMES)}."


@pytest.mark.parametrize("wrong", ["zzz", 7])
def test_every_option_of_a_choice_is_listed(wrong):
    kind = ex.choice(NAMES)

    @ex.step
    def named(kind):
        return {"name": kind}

    with pytest.raises(ex.SiteError, match=", ".join(NAMES)):
        ex.figure(named).at(kind=wrong)
    kind = ex.choice(NAMES, default=wrong)
    with pytest.raises(ex.SiteError, match=", ".join(NAMES)):
        ex.figure(controls=[kind]).at()


def test_a_run_of_numbers_is_cut_short():
    assert suggest("many", map(str, range(500))) == "Choose from: 0, 1, 2, 3, 4, 5, 6, 7, …, 498, 499."
