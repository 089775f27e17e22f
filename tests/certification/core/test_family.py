import pytest

from certification.core.family import optional_part


def test_a_part_that_a_family_leaves_out_has_its_default():
    assert optional_part("table", "absent", "CHECKS", "usual") == "usual"
    assert optional_part("wild_five", "layout", "RESULTS", ()) == ("fold", "win", "tie", "loss")


def test_a_misspelt_name_is_not_taken_for_a_part_left_out():
    with pytest.raises(AttributeError):
        optional_part("wild_five", "layout", "RESLUTS", ())
