from pathlib import Path

import pytest

from tests.releases.promises import flags


def test_no_command_drops_a_value_for_a_later_one(cardcert):
    single = [
        (command.split()[1:], flag)
        for command, own in flags().items()
        for flag, shape in own.items()
        if flag.startswith("-") and shape["takes_a_value"] and not shape["repeats"]
    ]
    assert (["certify"], "--standard") in single
    assert (["rng", "test"], "--range") in single
    for command, flag in single:
        run = cardcert(*command, flag, "1", f"{flag}=2")
        assert (run.code, run.out) == (2, ""), (command, flag)
        assert f"{flag} takes one value, and was given 2 times" in run.err
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["spec", "show", "jacks-or-better", "--pay", "flush=5", "--pay", "straight=3"],
        ["spec", "list", "--json", "--json"],
        ["spec", "list", "-h", "--help"],
        ["rng", "dump", "--format=decks", "--count=1", "--seed", "--seed", "--out=decks.txt"],
    ],
)
def test_a_list_a_flag_and_a_value_that_looks_like_its_option_are_no_repeats(cardcert, arguments):
    assert cardcert(*arguments).code == 0
