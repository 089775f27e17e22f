"""A side bet that needs no ante. The histories are dealt and paid here, from the rule sheet."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

from certification.audit.history.audit import Options, audit
from certification.core.family import analyse
from certification.play.scenarios.coverage import outcomes, run_scenarios
from certification.play.scenarios.generated import generated_scenarios
from certification.rules.facts.describe import facts_of
from specs.errors import InvalidSpecError
from specs.loader import spec_from_document
from tests.certification.audit.causes.test_causes import SAMPLES
from tests.certification.audit.history.support import audited, failures, said, written
from tests.certification.audit.settling.test_clearing import agree, both_ways
from tests.certification.play.logs.support import assert_the_money_balances, played
from tests.support import spec

GAME, RANKS = "three-card-poker", "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
PAIR_PLUS, ANTE_BONUS = (-1, 1, 4, 6, 30, 40), (0, 0, 0, 1, 4, 5)
"""From a high card up to a straight flush."""


def allowing(wager, name=GAME, **keys):
    document = spec(name).document()
    entry = next(x for x in document["game"]["wagers"] if x["id"] == wager)
    entry |= {"needs_ante": False, **keys}
    return spec_from_document(document, name)


@cache
def game():
    return allowing("pair_plus")


@pytest.fixture
def spec_file(cardcert):
    Path("alone.json").write_text(json.dumps(game().document()))
    return "alone.json"


def strength(cards):
    ranks = [RANKS.index(card[0]) for card in cards]
    ranks = sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)
    ranks = [1, 0, -1] if ranks == [12, 1, 0] else ranks
    is_suited = len({card[1] for card in cards}) == 1
    if len(set(ranks)) < 3:
        return 4 if ranks[0] == ranks[2] else 1, ranks
    return (3 + 2 * is_suited if ranks[0] - ranks[2] == 2 else 2 * is_suited), ranks


def row(number, cards, ante, pair_plus):
    hers, his = strength(cards[:3]), strength(cards[3:])
    play = ante if hers >= (0, [10, 4, 2]) else 0
    paid = pair_plus * (1 + PAIR_PLUS[hers[0]]) + play * ANTE_BONUS[hers[0]]
    paid += play * (3 if his < (0, [10]) else 4 if hers > his else 2 if hers == his else 0)
    stakes = {"ante": ante, "play": play, "pair_plus": pair_plus, "six_card_bonus": 0, "paid": paid}
    return {
        "round_id": str(number),
        **{column: str(amount) for column, amount in stakes.items()},
        "player_cards": " ".join(cards[:3]),
        "dealer_cards": " ".join(cards[3:]) if play else "",
    }


def history(rounds, alone, seed=1, dealt_again=0.0, voids=0.0):
    """`alone` is the share of players who never ante, and whose wins may be dealt again."""
    chance, rows = random.Random(seed), []
    for number in range(1, rounds + 1):
        player, cards = chance.randrange(20), chance.sample(DECK, 6)
        ante = 0 if player < 20 * alone else chance.choice((5, 10))
        if not ante and strength(cards[:3])[0] and chance.random() < dealt_again:
            cards = chance.sample(DECK, 6)
        each = row(number, cards, ante, chance.choice((0, 5) if ante else (1, 5)))
        each |= {"player": f"P{player}", "status": "complete"}
        if chance.random() < voids:
            refund = sum(int(each[column]) for column in ("ante", "play", "pair_plus"))
            each |= {"status": "void", "paid": str(refund)}
        rows.append(each)
    return rows


SEVENS = row(1, ["7s", "7d", "3c", "Kh", "Qs", "2d"], 0, 5)
ODD_ROWS = [
    (SEVENS, "pass"),
    (SEVENS | {"ante": "", "play": ""}, "pass"),
    (SEVENS | {"dealer_cards": "Kh Qs 2d"}, "pass"),
    (SEVENS | {"paid": "5"}, "paid"),
    (SEVENS | {"dealer_cards": "7s Qs 2d"}, "card"),
    (SEVENS | {"play": "5"}, "stake"),
    (SEVENS | {"six_card_bonus": "5", "dealer_cards": "Kh Qs 2d"}, "stake"),
    (SEVENS | {"pair_plus": "0", "paid": "0"}, "stake"),
    (SEVENS | {"pair_plus": "101", "paid": "202"}, "stake"),
    (SEVENS | {"ante": "", "play": "5"}, "unreadable"),
    (SEVENS | {"ante": "", "pair_plus": ""}, "unreadable"),
]


def test_the_sample_s_pair_plus_is_legal_only_under_a_spec_that_allows_it(cardcert, spec_file):
    options = (SAMPLES / "dispute.csv", "--map", SAMPLES / "dispute.map.json", "--extract")
    assert ("9020", "stake", "stakes.ante") in failures(audited(cardcert, GAME, *options).json)
    result = audited(cardcert, spec_file, *options, "--round", 9020, "--pdf", "round.pdf").json
    assert [round_id for round_id, *_ in failures(result)] == ["9007"]
    assert result["round"]["verdict"] == "pass"
    assert "dealer" not in json.dumps(result["round"]["records"]).replace("dealer_cards", "")


@pytest.mark.parametrize(("cells", "cause"), ODD_ROWS)
def test_a_round_with_no_ante_is_held_to_the_rules(tmp_path, cells, cause):
    found = audit(game(), [written([cells], tmp_path / "one.csv")], Options(solve=False))
    assert [group.cause for group in found.store.groups()] == [cause] * (cause != "pass")


@pytest.mark.parametrize(
    ("wager", "keys"), [("ante", {}), ("ante_bonus", {}), ("pair_plus", {"on_fold": "lose"})]
)
def test_a_wager_that_depends_on_the_play_needs_the_ante(wager, keys):
    with pytest.raises(InvalidSpecError, match="needs_ante"):
        allowing(wager, **keys)


def test_only_a_spec_with_the_key_has_facts_about_it():
    usual, own = ({fact.says for fact in facts_of(x)} for x in (spec(GAME), game()))
    assert usual - own == {"Before the deal the player must place the Ante."}
    assert own - usual == {
        "Before the deal the player must place the Ante, unless a side bet is played alone.",
        "The Pair Plus may be played alone, without the Ante. The player then has no decision.",
        "The Six Card Bonus may be placed only with the Ante.",
    }


@pytest.mark.slow
def test_its_return_is_not_blended_with_the_main_game_s():
    analysis = analyse(game())
    assert analysis.blend("pair_plus").rtp(0) == 0 < analysis.blend("six_card_bonus").rtp(0)


@pytest.mark.slow
def test_the_kernel_settles_such_rounds_as_the_engine_does():
    odd = [cells | {"player": "P1", "status": "complete"} for cells, _ in ODD_ROWS]
    by_kernel, by_engine = both_ways(game(), history(1_500, 0.5, voids=0.02) + odd * 20)
    assert agree(by_kernel, by_engine)
    assert not by_kernel.rounds.faulty[:1_500].any()
    assert by_kernel.rounds.by_engine[:1_500].mean() < 0.1
    blank_antes = by_kernel.rounds.by_engine[1_501 :: len(odd)]
    assert not blank_antes.all()


@pytest.mark.slow
@pytest.mark.parametrize("alone", [0.05, 0.5, 0.95, 1])
def test_an_honest_history_passes_with_every_round_tested(cardcert, spec_file, alone):
    result = audited(cardcert, spec_file, history(6_000, alone, voids=0.01)).json
    assert result["verdict"] == "pass", [x for x in result["findings"] if x["verdict"] != "pass"]
    assert result["fairness"]["rounds"] == 6_000 - result["voids"]
    passed = said(result, "pass")
    assert ("side_bets" in passed, "return" in passed, "dealer" in passed) == (
        True,
        True,
        alone < 1,
    )


@pytest.mark.slow
@pytest.mark.parametrize("alone", [0.3, 1])
def test_a_game_that_deals_their_wins_again_fails(cardcert, spec_file, alone):
    result = audited(cardcert, spec_file, history(6_000, alone, dealt_again=0.5)).json
    assert (result["verdict"], failures(result)) == ("fail", [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "wager"),
    [
        (GAME, "pair_plus"),
        (GAME, "six_card_bonus"),
        ("casino-holdem", "aa_bonus"),
        ("ultimate-texas-holdem", "trips"),
    ],
)
def test_it_is_played_logged_and_audited_in_any_game(cardcert, name, wager):
    allowed = allowing(wager, name)
    assert {x.verdict for x in outcomes(run_scenarios(allowed).results)} == {"pass"}
    best = f"generated.{wager.replace('_', '-')}-alone.best"
    (step,) = next(x for x in generated_scenarios(allowed) if x.id == best).steps
    assert step["expect"]["paid_minor"] > 0

    Path(file := f"{wager}.json").write_text(json.dumps(allowed.document()))
    log = played(Path("log"), file, rounds=120, faults=0.1)
    assert_the_money_balances(log)
    assert cardcert("replay", log, "--spec", file, "--export", "history.csv").code == 0
    result = audited(cardcert, file, "history.csv").json
    assert (result["verdict"], result["unreadable"]) == ("pass", 0)
