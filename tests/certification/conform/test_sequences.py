import pytest

from certification.conform.scenario_file import load_scenarios
from specs.loader import load_spec
from tests.certification.conform.support import acme, faulty, run, verdicts

pytestmark = pytest.mark.slow


def replayed(game, command, folder):
    only = load_scenarios(folder / f"{game}.disagreements.json", load_spec(game))
    (folder / "again").mkdir(exist_ok=True)
    return run(game, command, folder / "again", only=only)


def messages(result, verdict):
    return [x.message for x in result.findings if x.verdict == verdict]


@pytest.mark.parametrize(
    ("game", "command", "rounds", "needed"),
    [
        ("three-card-poker", faulty("every", 7), 0, 7),
        ("jacks-or-better", faulty("every_since_reset", 7, "stack,own_cards"), 50, 7),
        ("wild-five", faulty("after_a_win", can="stack"), 0, 2),
        ("jacks-or-better", faulty("after_a_large_bet", 10_000, "stack,own_cards"), 50, 2),
    ],
    ids=["every", "every_since_reset", "after_a_win", "after_a_large_bet"],
)
def test_a_payment_that_needs_earlier_rounds_is_shrunk_and_plays_again(
    game, command, rounds, needed, tmp_path
):
    result = run(game, command, tmp_path, rounds=rounds)
    (only,) = result.disagreements
    assert (only.part, only.fact, only.expected - only.found) == ("sequence", "paid_minor", 1)
    assert sum("paid_minor" in step["expect"] for step in only.scenario.steps) == needed
    assert not result.explanations
    found = verdicts(result)
    assert found["conform.sequence.result"] == "fail"
    assert "fail" not in (found["conform.interruption"], found["conform.void"])
    assert [replayed(game, x, tmp_path).verdict for x in (command, acme())] == ["fail", "pass"]


def test_stacked_rounds_are_also_played_in_one_session_so_that_the_balance_grows(tmp_path):
    command = faulty("above_a_balance", 10_100_000, "stack")
    result = run("jacks-or-better", command, tmp_path, searched=500)
    assert verdicts(result)["conform.search.result"] == "fail"
    assert "conform.search" not in verdicts(result)
    assert replayed("jacks-or-better", command, tmp_path).verdict == "fail"


def test_a_payment_that_never_recurs_fails_and_its_replay_clears_nothing(tmp_path):
    command = faulty("once", 20, "stack,own_cards")
    result = run("jacks-or-better", command, tmp_path, rounds=40)
    (only,) = result.disagreements
    assert (result.verdict, only.expected - only.found) == ("fail", 1)
    assert "does not recur" in only.cause
    assert replayed("jacks-or-better", command, tmp_path).verdict == "inconclusive"


def test_without_stack_a_wrong_payment_fails_and_is_not_played_again(tmp_path):
    result = run("three-card-poker", faulty("every", 7, "own_cards"), tmp_path, rounds=70)
    assert (result.verdict, verdicts(result)["conform.sequence"]) == ("fail", "not_assessed")


def test_a_raise_that_is_not_debited_is_named_and_no_pass_contradicts_it(tmp_path):
    command = faulty("free:play", can="stack,own_cards")
    result = run("three-card-poker", command, tmp_path, rounds=2_000)
    assert messages(result, "fail")[0].startswith("The Play is never debited")
    assert not any("ante" in x.lower() for x in messages(result, "fail"))
    assert not any("wager.ante" in x.cause for x in result.disagreements)
    assert not messages(result, "pass")
    (stop,) = result.stopped_early
    assert (stop.part, stop.why) == ("own_cards", "200 rounds had gone wrong")
    assert f"the last {2_000 - result.tried['own_cards']:,} of 2,000" in stop.not_tried
    assert any(stop.not_tried in x for x in messages(result, "not_assessed"))


@pytest.mark.parametrize(
    ("game", "fault", "says"),
    [
        ("wild-five", "twice:wild_5", "The Wild 5 is debited twice"),
        ("three-card-poker", "free:pair_plus", "The Pair Plus is never debited"),
        # These two are always equal, so no balance can tell them apart.
        ("ultimate-texas-holdem", "free:blind", "The Ante or the Blind is never debited"),
    ],
)
def test_the_wager_that_is_debited_wrongly_is_named(game, fault, says, tmp_path):
    (only,) = run(game, faulty(fault, can="own_cards"), tmp_path, rounds=40).explanations
    assert only.says.startswith(says)


def test_an_adapter_that_dies_leaves_no_pass_for_the_rounds_that_it_did_not_play(tmp_path):
    result = run("three-card-poker", faulty("dies", 30, "own_cards"), tmp_path, rounds=100)
    assert (result.verdict, messages(result, "pass")) == ("inconclusive", [])
    (stop,) = result.stopped_early
    assert (stop.part, stop.why) == ("own_cards", "the adapter failed")
    assert stop.not_tried == "the last 70 of 100 rounds, and the audit of any"
