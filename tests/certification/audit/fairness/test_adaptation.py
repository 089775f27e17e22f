"""Rigs that `selftest` does not have, honest exports that look like rigs, and what is said."""

import csv
import re
from math import comb
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom, poisson

from certification.audit.fairness.endings import Beside, endings_of
from certification.audit.fairness.saddlepoint import log_tail
from certification.audit.history.audit import Options
from certification.certify.selftest.bulk import Crowd, Rig
from certification.certify.selftest.planted import audited
from certification.core.family import layout_of
from certification.core.interface.odds import Money, Stage
from certification.core.interface.rounds import BY, NO_CARD, Names
from certification.core.interface.solve_options import SolveOptions
from certification.core.workers import Workers
from certification.families.video_poker.draw_odds import draw_odds
from certification.families.wild_five.near_misses import PATTERNS
from certification.report.blocks import Figure
from certification.report.fairness import fairness_blocks
from certification.report.spreadsheets import write_csv
from game.cards import parse_cards
from specs.families.video_poker.rules import VideoPokerRules
from tests.benchmarks.fairness.stated_loss import CROWDS, at_the_stated_loss
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.exports import dealt, failed, judged
from tests.certification.audit.history.support import honest, written
from tests.support import spec

GAME = "deuces-wild"


def last(moment, count):
    return moment.results.get(moment.player, [])[-count:]


def held_one_and_won(moment):
    return moment.won and (moment.first_deals.cards("held")[moment.number] != NO_CARD).sum() == 1


RIGS = {
    "newcomers win": (lambda x: not x.won and len(last(x, 20)) < 20, "tenure|sitting|stretch"),
    "no third win": (lambda x: x.won and last(x, 2) == [True] * 2 and 0.4, "player_"),
    "a win after three losses": (lambda x: not x.won and last(x, 3) == [False] * 3, "player_"),
    "the top price loses, the least wins": (
        lambda x: 0.25 * (x.stake_minor == (500 if x.won else 10)),
        "price",
    ),
    "Fridays": (lambda x: x.won and x.second // 86_400 % 7 == 1 and 0.25, "weekday|stretch"),
    "ten minutes an hour": (lambda x: x.won and x.second % 3_600 < 600 and 0.5, "minute"),
    "odd hours tight, even hours loose": (lambda x: 0.15 * (x.won == x.hour % 2), "hour"),
    "some hours tight, the others loose": (
        lambda x: 0.2 * (x.won == (x.hour in (0, 1, 3, 7, 8, 10, 13, 17, 18, 20, 22))),
        "hour",
    ),
    "a third of the players pay for the others": (
        lambda x: 0.3 * (x.player % 3 == 0) if x.won else 0.15 * (x.player % 3 > 0),
        "player",
    ),
    "a spell in the middle": (lambda x: x.won and 4_000 <= x.number < 4_400, "stretch"),
    "every 37th round": (lambda x: x.won and x.number % 37 == 5, "game_cycle"),
    "high prices at night": (
        lambda x: x.won and x.hour < 4 and x.stake_minor >= 200 and 0.9,
        "combined",
    ),
    "holds of one card": (lambda x: 0.5 * held_one_and_won(x), "held|dealt|all|combined"),
}


@pytest.mark.parametrize("name", RIGS)
def test_a_rig_is_caught_and_named_by_what_it_depends_on(name):
    again, factors = RIGS[name]
    fairness = judged(GAME, dealt(GAME, 12_000, name, Rig(again)))
    assert "adaptation" in failed(fairness)
    assert re.match(f"adaptation.({factors})", fairness.summary.departures[0].test)


def test_players_who_are_named_only_when_paid_are_not_taken_for_favourites():
    assert failed(judged(GAME, exports.names_of_payouts(dealt(GAME, 3_000)))) == []


def test_threads_make_no_difference():
    rounds = dealt(GAME, 30_000)
    options = (SolveOptions(workers=Workers(jobs)) for jobs in (1, 2))
    alone, shared = (judged(GAME, rounds, each) for each in options)
    assert alone == shared


def test_a_rig_is_found_whatever_the_file_is_sorted_by():
    rounds = dealt(GAME, 6_000, rig=Rig(RIGS["a win after three losses"][0]))
    plain, shuffled = (judged(GAME, x) for x in (rounds, exports.by_win(rounds)))
    assert plain.summary.departures[0].sentence == shuffled.summary.departures[0].sentence
    assert "adaptation" in failed(judged(GAME, exports.without_ids(exports.by_win(rounds))))


@pytest.mark.slow
@pytest.mark.parametrize("kind", exports.AWKWARD)
def test_an_honest_export_is_not_blamed(kind, request):
    game, crowd, export = exports.AWKWARD[kind]
    if game == "wild-five":
        request.getfixturevalue("showdowns")
    assert failed(judged(game, export(dealt(game, 8_000, kind, crowd=crowd)))) == []


@pytest.mark.parametrize(
    ("key", "said"),
    [
        (lambda dealt, held: -dealt, "rank"),
        (lambda dealt, held: dealt % 4 * 13 + dealt // 4, "suit"),
        (lambda dealt, held: dealt > 3, "the wild cards"),
        (lambda dealt, held: held == NO_CARD, "rank|the wild cards|the player's choice"),
    ],
)
def test_cards_that_the_export_has_arranged_are_said_to_be(key, said):
    rounds = dealt(GAME, 3_000)
    fairness = judged(
        GAME, exports.arranged(rounds, key(rounds.cards("dealt"), rounds.cards("held")))
    )
    (order,) = (x for x in fairness.findings if x.id == "history.order")
    assert (failed(fairness), order.verdict) == ([], "not_assessed")
    assert re.search(f"sorts them by ({said})", order.message)


def test_one_player_who_has_her_cards_sorted_is_no_bias():
    rounds = dealt(GAME, 6_000)
    keys = rounds.cards("dealt") * (rounds.player.codes == 3)[:, None]
    assert failed(judged(GAME, exports.arranged(rounds, keys))) == []


def test_a_finding_can_be_checked_from_the_file_and_is_charted(tmp_path):
    rig = Rig(lambda x: x.won and x.hour == 2)
    supplier = exports.supplier_of(GAME, rig=rig, crowd=Crowd(voids=0))
    with (path := tmp_path / "history.csv").open("wb") as file:
        write_csv(file, supplier.history(6_000))
    rows = [x for x in csv.DictReader(path.open(encoding="utf-8-sig")) if x["time"][11:13] == "02"]
    wins = sum(float(row["win"]) > 0 for row in rows)

    supplier = exports.supplier_of(GAME, rig=rig, crowd=Crowd(voids=0))
    audit = audited(supplier, spec(GAME), 6_000, Options()).summary
    departure = audit.fairness.departures[0]
    assert (departure.trials, departure.seen) == (len(rows), wins)
    said = f"From 02:00 to 03:00, players won {wins / len(rows):.1%} of {len(rows)} rounds"
    assert departure.sentence.startswith(said)
    assert (
        f"cost players about {spec(GAME).currency.format(departure.cost_minor)}"
        in departure.sentence
    )
    mean_win_minor = 100 * sum(float(row["paid"]) for row in rows) / wins
    assert departure.cost_minor == pytest.approx((departure.due - wins) * mean_win_minor, rel=0.5)
    assert [rate.group for rate in departure.rates if rate.marked] == ["02:00 to 03:00"]
    figure = next(block for block in fairness_blocks(audit) if isinstance(block, Figure))
    assert said in figure.note
    assert figure.draw(400).height > 24 * 10


def test_a_named_column_gives_a_lead_and_never_a_failure():
    rounds = dealt(GAME, 3_000)
    columns = {
        BY + "site": Names.of([f"site {x % 3}" for x in range(3_000)]),
        BY + "closing": Names.of(
            list(map(str, (rounds.paid_minor - rounds.staked_minor).tolist()))
        ),
    }
    fairness = judged(GAME, rounds.having(columns))
    leads = [x.verdict for x in fairness.findings if x.id == "history.leads"]
    assert (leads, failed(fairness)) == (["pass", "inconclusive"], [])


def test_what_is_left_when_the_winners_cannot_be_read_is_not_tested():
    rounds = dealt(GAME, 3_000)
    kept = rounds.repeated_cards("doubles").counts == 0
    fairness = judged(GAME, rounds.having({"readable": kept, "dealt": kept, "played": kept}))
    assert {finding.verdict for finding in fairness.findings} == {"not_assessed"}
    assert "biased remainder" in fairness.summary.power


def test_deals_are_still_tested_when_draws_are_impossible():
    rounds = dealt(GAME, 3_000)
    sound = rounds.outcome("win_minor") > 0
    fairness = judged(GAME, rounds.having({"played": sound, "faulty": ~sound}))
    verdicts = {finding.id: finding.verdict for finding in fairness.findings}
    assert (verdicts["history.deal"], verdicts["history.return"]) == ("pass", "not_assessed")
    assert (fairness.returns, fairness.detectable_rtp_loss) == ([], None)


def test_the_power_falls_with_the_root_of_the_rounds_and_rare_lines_are_named():
    short, long = (judged(GAME, dealt(GAME, rounds)) for rounds in (2_000, 8_000))
    assert short.detectable_rtp_loss / long.detectable_rtp_loss == pytest.approx(2, rel=0.15)
    assert "nine times in ten; one point needs about" in long.summary.power
    assert "natural royal flush" in long.summary.rare_lines
    assert "three of a kind" not in long.summary.rare_lines


@pytest.mark.slow
def test_the_stated_loss_is_caught_nine_times_in_ten():
    _, _, verdicts = at_the_stated_loss(GAME, CROWDS["side bets"], 120, 3_000)
    assert 102 <= sum(verdict.failed for verdict in verdicts) <= 119


@pytest.mark.parametrize(
    ("trials", "chance", "seen"),
    [(1_000, 0.5, 580), (1_000, 0.5, 420), (10**6, 1e-5, 32), (10**6, 2e-5, 1), (300, 0.9, 240)],
)
def test_a_tail_is_close_to_the_exact_one_and_not_below_it(trials, chance, seen):
    excess, variance = seen - trials * chance, trials * chance * (1 - chance)
    exact = binom.sf(seen - 1, trials, chance) if excess > 0 else binom.cdf(seen, trials, chance)
    skew = np.sign(excess) * variance * (1 - 2 * chance)
    assert 0.95 < np.exp(log_tail(np.array(abs(excess)), variance, skew)) / exact < 2.5


def test_one_very_rare_hit_is_not_taken_for_less_likely_than_it_is():
    assert np.exp(log_tail(np.array(1 - 1e-4), 1e-4, 1e-4)) > 0.6 * poisson.sf(0, 1e-4)


def test_the_chance_that_many_hands_come_out_ahead_is_that_of_their_convolution():
    chances, pays = np.array([0.02, 0.1, 0.28, 0.6]), np.array([9, 2, 1, 0])
    total = np.ones(1)
    for _ in range(10):
        total = np.convolve(total, np.bincount(pays, chances))
    money = Money(pays[None] * 25, np.array([250]), np.array([0]))
    ended, trials = np.array([0, 1, *[3] * 8]), np.array([10])
    stage = Stage(None, np.array([0]), chances[None], ended, trials, money=money)
    model = SimpleNamespace(any_pay_is_a_win=True, layout=layout_of(spec(GAME)))
    counted = endings_of(model, stage, Beside(money.staked_minor, np.zeros(1), np.zeros((2, 1))))
    assert counted.chances[0, :2] == pytest.approx([1 - total[0], total[11:].sum()], rel=1e-6)
    assert counted.observed[0].tolist() == [1, 1, 1, 1]


def test_the_odds_of_a_near_miss_are_those_counted_by_hand():
    rules = VideoPokerRules.of(spec("jacks-or-better"))
    odds = draw_odds(rules.deck, tuple(line.when for line in rules.pay_table))
    cards = np.array([parse_cards("Ah Kh Qh Jh 2c")], np.int8)
    draws = 47 * odds.chances(cards, np.array([[True] * 4 + [False]]))[0]
    # The ten of hearts, eight other hearts, three other tens and twelve high cards win.
    assert draws[odds.short_of == 0].sum() == pytest.approx(47 - 24)

    cards = np.array([parse_cards("Ah Kh 7h 4s 2c")], np.int8)
    # Ten hearts and the joker are among the 48 cards left.
    pairs = comb(48, 2) * PATTERNS["flush"].chances(cards, cards[:, :4])[0]
    assert pairs == pytest.approx([comb(11, 2), 11 * 37, comb(37, 2)])


def test_a_verdict_says_what_it_could_have_seen(cardcert):
    short = cardcert("audit", GAME, written(honest(GAME)))
    assert re.search(r"Verdict: PASS \(.*\)\. Only the payouts were\s+checked", short.out)
    assert cardcert("audit", GAME, "history.csv", "--json").json["detectable_rtp_loss"] is None

    header, *rows = exports.supplier_of("bonus-poker").history(2_000)
    path = written([dict(zip(header, row, strict=True), site=row[0][-1]) for row in rows])
    said = " ".join(cardcert("audit", "bonus-poker", path, "--by", "site").out.split())
    assert "would have been caught nine times in ten" in said
    assert "Too rare to judge at this size: royal flush" in said
    assert "Results by site: they follow their odds" in said
    assert ("Verdict: PASS" in said, "Only the payouts" in said) == (True, False)


def only_readable(rounds, kept):
    return rounds.having(
        {name: rounds.column(name) & kept for name in ("readable", "dealt", "played")}
    )


@pytest.mark.parametrize("count", [900, 6_000])
@pytest.mark.parametrize("lost", ["losers", "winners", "low cards"])
def test_no_exact_test_blames_the_game_for_which_rows_could_be_read(count, lost):
    rounds = dealt("three-card-poker", count, crowd=Crowd(voids=0.1))
    won = rounds.due_minor > rounds.staked_minor
    has_high_cards = (rounds.cards("player_cards") >= 28).all(axis=1)
    kept = {"losers": won, "winners": ~won | rounds.void, "low cards": has_high_cards}[lost]
    assert failed(judged("three-card-poker", only_readable(rounds, kept))) == []


def test_a_stuck_deck_still_fails_beside_many_rows_that_cannot_be_read():
    rounds = dealt(GAME, 200, crowd=Crowd(voids=0))
    stuck = rounds[np.zeros(200, np.int64)].having({"id_order": rounds.id_order})
    fairness = judged(GAME, only_readable(stuck, np.arange(200) % 2 == 0))
    assert sorted(failed(fairness)) == ["deal", "repeats"]
