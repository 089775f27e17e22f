import pytest

from specs.errors import InputError
from specs.overrides import with_overrides
from specs.settings import overrides_of, settings_of
from tests.support import spec


def overridden(names, readings=(), pays=()):
    return with_overrides([spec(name) for name in names], readings, pays)


def test_each_option_goes_to_the_spec_that_has_it():
    readings, pays = ["double_tie=push", "ties = category"], ["flush=2", "wild_5.flush=30"]
    deuces, wild_five = overridden(["deuces-wild", "wild-five"], readings, pays)
    assert overrides_of(deuces) == {"double_tie": "push", "base.flush": 2}
    assert overrides_of(wild_five) == {"ties": "category", "wild_5.flush": 30}


def test_an_override_is_assumed_and_changes_the_hash():
    (changed,) = overridden(["deuces-wild"], pays=["four_of_a_kind=5"])
    setting = settings_of(changed)["base.four_of_a_kind"]
    assert (setting.basis, setting.sheet_basis, setting.replaces.value) == ("assumed", "stated", 4)
    assert changed.sha256() != spec("deuces-wild").sha256()


def test_a_pay_for_the_jackpot_line_sets_the_floor():
    (changed,) = overridden(["deuces-wild"], pays=["natural_royal_flush=1000"])
    assert overrides_of(changed) == {"jackpot_floor_minor": 500_000}


def test_a_bonus_line_can_be_named_as_the_par_sheet_lists_it():
    (changed,) = overridden(["wild-five"], pays=["main.flush=3"])
    assert overrides_of(changed) == {"bonus.flush": 3}


@pytest.mark.parametrize(
    ("readings", "pays", "cause"),
    [
        (["ties"], [], "write it as --set READING=VALUE"),
        (["tie=category"], [], "Did you mean ties"),
        (["ties=suits"], [], "kickers, category"),
        (["ties=category", "ties=kickers"], [], "already given another value"),
        ([], ["flush=3"], "bonus.flush"),
        ([], ["wild_5.flush=2.5"], "whole number"),
        ([], ["wild_5.flush=-1"], "whole number"),
        ([], ["wild_5.flush=1000001"], "0 to 1000000"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(readings, pays, cause):
    with pytest.raises(InputError, match=cause):
        overridden(["wild-five"], readings, pays)
