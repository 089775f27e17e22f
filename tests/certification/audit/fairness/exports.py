"""Histories as columns, and the awkward ways in which an honest operator might export them."""

from functools import partial

import numpy as np
import pyarrow as pa

from certification.audit.fairness.assessment import fairness_of
from certification.certify.selftest.bulk import HONEST, BulkSupplier, Crowd
from certification.core.interface.rounds import CARDS, NO_CARD, UNNAMED, Names, Repeated
from certification.core.interface.solve_options import SolveOptions
from certification.core.scratch import scratch_space
from certification.families.video_poker.draw_odds import draw_odds
from certification.ingest.times import NO_TIME
from specs.families.video_poker.rules import VideoPokerRules
from tests.certification.audit.fairness.casino import Habits, session
from tests.certification.audit.fairness.clocks import TIMINGS, timed, without
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds
from tests.certification.audit.fairness.plays import (
    dealer_of,
    has_a_dealer,
    has_folds,
    is_at_a_table,
)
from tests.support import spec

_USUAL = Crowd()
_ALONE = SolveOptions()
_MINUTE = 60_000_000


def supplier_of(name, seed="tests", rig=HONEST, crowd=_USUAL):
    supplier = BulkSupplier(spec(name), seed, rig, crowd)
    supplier.dealer = dealer_of(name)
    return supplier


def dealt(name, rounds, seed="tests", rig=HONEST, crowd=_USUAL):
    if isinstance(crowd, Crowd):
        return supplier_of(name, seed, rig, crowd).rounds(rounds)
    assert rig is HONEST, "Only a Crowd can be given the bulk supplier's rigs."
    if isinstance(crowd, LiveTables):
        return live_rounds(name, rounds, seed, crowd)
    return session(name, rounds, seed, crowd).rounds


def judged(game, rounds, options=_ALONE, **more):
    """`game` is a spec, or the name of one."""
    game = spec(game) if isinstance(game, str) else game
    with scratch_space() as scratch:
        ids = pa.array(rounds.line).cast(pa.large_string())
        spool = scratch.spool([rounds.having({"round_id": ids}).batch])
        return fairness_of(game, spool, scratch, options, **more)


def failed(fairness):
    return [x.id.removeprefix("history.") for x in fairness.findings if x.verdict == "fail"]


def as_it_is(rounds):
    return rounds


def without_ids(rounds):
    return rounds.having({"id_order": np.full(len(rounds), -1)})


def without_times(rounds):
    return timed(rounds, np.full(len(rounds), NO_TIME))


def without_players(rounds):
    return rounds.having({"player": Names(np.full(len(rounds), UNNAMED, np.int32), [])})


def renumbered(rounds):
    return rounds.having({"id_order": np.arange(len(rounds))})


def by_win(rounds):
    return rounds[np.argsort(-rounds.paid_minor, kind="stable")]


def by_player(rounds):
    return rounds[np.argsort(rounds.player.codes, kind="stable")]


def by_time(rounds):
    return rounds[np.argsort(rounds.time, kind="stable")]


def newest_first(rounds):
    return rounds[np.arange(len(rounds))[::-1]]


def no_order(rounds):
    return without_times(without_ids(by_win(rounds)))


def to_the_hour(rounds):
    return timed(rounds, rounds.time // (60 * _MINUTE) * (60 * _MINUTE))


def times_of_payouts(rounds):
    return timed(rounds, np.where(rounds.paid_minor > 0, rounds.time, NO_TIME))


def names_of_payouts(rounds):
    codes = np.where(rounds.paid_minor > 0, rounds.player.codes, np.int32(UNNAMED))
    return rounds.having({"player": Names(codes, rounds.player.names)})


def sorted_cards(rounds):
    """Of video poker."""
    return arranged(rounds, rounds.cards("dealt"))


def sorted_wild_five_cards(rounds):
    rounds = arranged(rounds, rounds.cards("player_cards"), ("player_cards", "discard"))
    others = ("dealer_cards", "community")
    return rounds.having({CARDS + column: np.sort(rounds.cards(column)) for column in others})


def arranged(rounds, keys, columns=("dealt", "held")):
    """The player's cards, and her choice among them, in the order of a key for each."""
    order = np.argsort(keys, kind="stable")
    return rounds.having(
        {CARDS + x: np.take_along_axis(rounds.cards(x), order, axis=1) for x in columns}
    )


def lines_of_finals(rounds, name="deuces-wild"):
    """Each hand's place in the pay table. A losing hand has the place after the last."""
    rules = VideoPokerRules.of(spec(name))
    odds = draw_odds(rules.deck, tuple(line.when for line in rules.pay_table))
    return odds.lines[odds.kinds(rounds.repeated_cards("final").values)]


def best_hands_first(rounds):
    finals = rounds.repeated_cards("final")
    order = np.lexsort([lines_of_finals(rounds), finals.owners])
    return rounds.having({CARDS + "final": Repeated(finals.counts, finals.values[order])})


def sorted_dealer_cards(rounds):
    """A hand that is not all shown stays as it is."""
    cards = rounds.cards("dealer_cards")
    is_whole = (cards != NO_CARD).all(axis=1, keepdims=True)
    return rounds.having({CARDS + "dealer_cards": np.where(is_whole, np.sort(cards), cards)})


def then(*steps):
    def export(rounds):
        for step in steps:
            rounds = step(rounds)
        return rounds

    return export


_RESTLESS = Crowd(leaves_after_a_loss=0.5, raises_after_a_win=True)
_BUSY_TABLE = Crowd(seats=3, pause_seconds=3, raises_after_a_win=True, timed_at_the_end=True)

AWKWARD = {
    "plain": ("deuces-wild", Crowd(), as_it_is),
    "play at random, sorted cards, best hands first": (
        "deuces-wild",
        Crowd(careless=1),
        then(sorted_cards, best_hands_first),
    ),
    "players who stop at their first loss": (
        "jacks-or-better",
        Crowd(leaves_after_a_loss=1),
        as_it_is,
    ),
    "stakes raised after a win, newest first and renumbered": (
        "deuces-wild",
        _RESTLESS,
        then(newest_first, renumbered),
    ),
    "times to the hour, no ids, sorted by win": (
        "deuces-wild",
        _RESTLESS,
        then(to_the_hour, by_win, without_ids),
    ),
    "no times, sorted by win and renumbered": (
        "joker-poker",
        _RESTLESS,
        then(by_win, renumbered, without_times),
    ),
    "three players, timed at the end, no ids": ("deuces-wild", _BUSY_TABLE, without_ids),
    "three unnamed players, numbered at the end": (
        "deuces-wild",
        _BUSY_TABLE,
        then(by_time, renumbered, without_players),
    ),
    "one player, 5% void": (
        "jacks-or-better",
        Crowd(seats=1, pause_seconds=5, raises_after_a_win=True, voids=0.05),
        as_it_is,
    ),
    "Wild Five, sorted cards, sorted by player and renumbered": (
        "wild-five",
        _RESTLESS,
        then(sorted_wild_five_cards, by_player, renumbered),
    ),
    "Wild Five, play at random, only payouts timed": (
        "wild-five",
        Crowd(careless=1),
        times_of_payouts,
    ),
}
"""Each is a game, its players and an export."""

GAMES = (
    *("deuces-wild", "wild-five", "three-card-poker", "casino-holdem", "ultimate-texas-holdem"),
    *("caribbean-stud", "let-it-ride", "mississippi-stud"),
)
SUITS = {}
"""For each kind of supplier that is not of one game alone, all the games that it suits."""


def _add(kind, habits, export=as_it_is, suits=lambda game: True):
    """The games take turns to stand for a kind."""
    SUITS[kind] = games = [game for game in GAMES if suits(game)]
    AWKWARD[kind] = (games[len(SUITS) % len(games)], habits, export)


_BETS = Habits(side_bets=True, large_bets=0.02)
_CHASERS = _BETS._replace(staking="doubles after a loss")
_NUMBERINGS = {"true ids": as_it_is, "no ids": without_ids, "renumbered": then(by_time, renumbered)}

_add("side bets of every size, 2% of bets very large", _BETS)
_add("stakes doubled after a loss, balances", _CHASERS._replace(balances=True))
_add("stakes raised after a win", _BETS._replace(staking="raises after a win"))
_add("sittings with long gaps, balances", _BETS._replace(sitting=40, balances=True))
_add("sittings that end at a loss", _BETS._replace(sitting=40, stops="after a loss"))
_add("sittings that end at a large win", _BETS._replace(sitting=40, stops="after a large win"))
_add("worse play after losses", _CHASERS._replace(tilts="worse"))
_add("bolder play after losses", _BETS._replace(tilts="bolder"))
_add("cards shown after a fold", _BETS._replace(shows_folds=True), suits=has_folds)
_add("sorted dealer's cards", _BETS, sorted_dealer_cards, has_a_dealer)
_add(
    "sorted dealer's cards, shown after a fold",
    _BETS._replace(shows_folds=True),
    sorted_dealer_cards,
    has_a_dealer,
)
for _timing, (_tables, _retimed) in TIMINGS.items():
    for _numbering, _numbered in _NUMBERINGS.items():
        # A stake or a balance that follows the last result is what a wrong order turns into a sign.
        _habits = _CHASERS._replace(tables=_tables, sitting=200, balances=True)
        _add(f"{_timing}, {_numbering}", _habits, then(_retimed, _numbered))

_ROWS_ALONE = then(partial(without, "deal_id"), partial(without, "table"))
for _hands, _live in {"one hand": LiveTables(False), "own seats": LiveTables(True)}.items():
    _add(f"live, {_hands}, deal ids", _live, suits=is_at_a_table)
    _add(
        f"live, {_hands}, deal ids, folds hide cards",
        _live._replace(shows_folds=False),
        suits=has_folds,
    )
    _add(f"live, {_hands}, no deal ids", _live, _ROWS_ALONE, is_at_a_table)
    _live = _live._replace(seconds_apart=8)
    _add(f"live, {_hands}, no deal ids, timed seconds apart", _live, _ROWS_ALONE, is_at_a_table)
