"""What the game and each player had staked and won before each round, as factors.

Every figure is a plain sum over earlier rounds, and is cut at fixed round numbers, so that a
finding can be checked in a spreadsheet. Cuts taken from the data would depend on later rounds.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from certification.audit.fairness.factors import Coded, Factor, between, codes_of, round_numbers
from certification.audit.fairness.sequence import USUAL_ROUND
from certification.audit.fairness.standings import (
    MOST_COUNTED,
    RESULT_CUTS,
    Figure,
    Results,
    Standing,
)
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from certification.core.wording import counted
from certification.ingest.times import SECOND
from rng.compiled import compiled

STAKE_CHANGE, USUAL_STAKE, PAUSE = "stake_change", "usual_stake", "pause"
CHANGES_OF_STAKE = {STAKE_CHANGE: (-1, -1, 0, 1, 1, 1, 0), USUAL_STAKE: (-1, -1, 1, 1, 1, 1, 1, 0)}
"""For each level of those two, and for unknown: whether the stake fell or rose."""
CAME_OUT_AHEAD = 2
"""The level of the last result from which a round did."""
GAME_WINDOWS = (5, 10, 20, 50, 100, 200, 500, 1_000, 5_000)
PLAYER_WINDOWS = (5, 10, 20, 50, 100)

_COARSE = (25, 40, 50, *range(60, 115, 5), 120, 150, 200)
_FINE = (50, 60, 70, 75, 80, 84, 87, 90, 92, *range(93, 101), 102, 105, 110, 120)
_SHARES = tuple(range(10, 100, 5))
_COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1_000, 2_000, 5_000)
_AT_LEAST = ("", "something", "over its stake", *(f"{x:g} stakes or more" for x in RESULT_CUTS))
_AT_MOST = ("nothing", "no more than its stake", *(f"under {x:g} stakes" for x in RESULT_CUTS), "")
_RECENT_STAKES = tuple(x * 10**power for power in range(2, 10) for x in (1, 2, 3, 5, 7))
_NET_WINS = round_numbers(400, 10**13)
PAUSE_SECONDS = (2, 3, 5, 7, 10, 15, 20, 30, 60, 120, 300, 600, 1_200, 1_800, 3_600, 21_600, 86_400)
_UNITS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))
_EVER = 2**40


def of_the_game(past: Standing, money: Callable[[int], str]) -> Iterator[Coded]:
    yield from _rates(past, "game", GAME_WINDOWS)
    yield from _latest(past, "game")
    name, staked = (
        "the sum staked in the game's last 30 rounds",
        past.over_the_last(Figure.STAKED, 30),
    )
    weight = FACTORS["game_stakes"]
    yield _factor(past, "game_stakes", name, staked, _RECENT_STAKES, money, weight=weight)


def of_any_player(
    past: Standing, results: Results, money: Callable[[int], str], timed: bool
) -> Iterator[Coded]:
    """These are asked even where all the rounds are one player's."""
    usual = past.now(Figure.OPENING_STAKES) / past.now(Figure.ROUNDS).clip(1)
    for factor_id, other, amounts, edges in (
        (STAKE_CHANGE, "last", past.now(Figure.LAST_STAKE), (51, 100, 101, 200, 400)),
        (USUAL_STAKE, "average so far", usual, (50, 100, 150, 200, 300, 500)),
    ):
        name, shares = f"the stake, as a share of the player's {other},", 100 * results.stake_minor
        yield _factor(past, factor_id, name, shares / amounts.clip(1), edges, "{}%".format)

    pauses = results.instant - past.now(Figure.LAST_INSTANT)
    weight = FACTORS[PAUSE]
    if timed:
        name = "the time since the player's last round"
        yield _factor(past, PAUSE, name, pauses / SECOND, PAUSE_SECONDS, _duration, weight=weight)
    else:
        name = "the number of the game's rounds since the player's last"
        yield _factor(
            past, PAUSE, name, pauses / USUAL_ROUND, _COUNTS[1:], whole=True, weight=weight
        )

    def signed(amount: int) -> str:
        return "-" * (amount < 0) + money(abs(amount))

    net = past.now(Figure.PAID) - past.now(Figure.STAKED)
    net_edges = [*(-x for x in reversed(_NET_WINS)), 0, *_NET_WINS]
    yield _factor(past, "player_net", "the player's net win so far", net, net_edges, signed)
    name = "what the player's last round paid"
    yield _factor(past, "player_last_paid", name, past.now(Figure.LAST_PAID), _NET_WINS, money)
    if timed:
        name = "the number of earlier rounds since the player's last pause of 30 minutes"
        yield _factor(past, "sitting", name, past.now(Figure.SITTING), _COUNTS[1:], whole=True)
        name, net = "the player's net win since a pause of 30 minutes", past.now(Figure.SITTING_NET)
        yield _factor(past, "player_sitting_net", name, net, net_edges, signed)


def _duration(seconds: int) -> str:
    size, unit = next((x, unit) for x, unit in _UNITS if seconds % x == 0)
    return counted(seconds // size, unit)


def of_each_player(past: Standing) -> Iterator[Coded]:
    """With one player, these would only repeat the game's."""
    yield from _rates(past, "player", PLAYER_WINDOWS)
    yield from _latest(past, "player")
    name, span = "the number of the player's earlier rounds", between(_COUNTS, "{:,}".format, True)
    phrase, weight = f"where {name} was {{}}", FACTORS["tenure"]
    tenure = Factor("tenure", name, len(_COUNTS) + 1, "ordinal", span, phrase, weight)
    yield Coded(tenure, codes_of(past.now(Figure.ROUNDS).astype(np.float32), _COUNTS))
    scores = past.now(Figure.LUCK) / np.sqrt(past.now(Figure.LUCK_VARIANCE) + 1)
    name = "the player's wins so far, in standard deviations from the game's,"
    yield _factor(past, "player_luck", name, scores, (-3, -2, -1, 0, 1, 2, 3))


def _factor(
    past: Standing,
    factor_id: str,
    name: str,
    values: Array,
    edges: Sequence[int],
    show: Callable[[int], str] = "{:,}".format,
    whole: bool = False,
    weight: float = 1,
) -> Coded:
    codes, levels = codes_of(values.astype(np.float32), edges), len(edges) + 1
    codes[past.now(Figure.ROUNDS) == 0] = levels
    span, phrase = between(edges, show, whole), f"where {name} was {{}}"
    return Coded(Factor(factor_id, name, levels, "ordinal", span, phrase, weight), codes)


def _rates(past: Standing, who: str, windows: Sequence[int]) -> Iterator[Coded]:
    """Recent results, in each of the ways in which a game might keep count of them."""
    capped = f"mean win per stake (counting at most {MOST_COUNTED} stakes, and no doubles)"
    table, rounds = past.table, past.table[Figure.ROUNDS]
    for measure, words, sums, bases, spans in (
        ("return", "return", Figure.PAID, table[Figure.STAKED], (*windows[1:], 0)),
        ("mean_return", "mean return per round", Figure.PAID_PER_STAKE, rounds, windows[2:8]),
        ("small_wins", capped, Figure.SMALL_WINS, rounds, windows[:7]),
        ("wins", "share of wins", Figure.WINS, rounds, windows[:5]),
    ):
        weight = FACTORS[f"{who}_return" if measure == "return" else measure]
        for window in spans:
            edges: tuple[int, ...] = _FINE if who == "game" and not 0 < window < 500 else _COARSE
            edges = _SHARES if measure == "wins" else edges
            over = f"over the last {window:,} rounds" if window else "so far"
            name = f"the {who}'s {words} {over}"
            factor = Factor(
                f"{who}_{measure}_{window or 'so_far'}",
                name,
                len(edges) + 1,
                "ordinal",
                between(edges, "{}%".format),
                f"where {name} was {{}}",
                weight,
                minor=measure != "return",
            )
            codes = _levels(
                table[sums], bases, rounds, past.ends, window or _EVER, _level_of(edges)
            )
            yield Coded(factor, codes)


@cache
def _level_of(edges: tuple[int, ...]) -> Array:
    """For each whole percentage."""
    return codes_of(np.arange(edges[-1] + 1), edges)


@compiled
def _levels(
    sums: Array, bases: Array, rounds: Array, ends: Array, window: int, level_of_percent: Array
) -> Array:
    """Each round's level, by one running total's rise over its window as a share of another's."""
    codes = np.full(len(ends), level_of_percent[-1] + 1, np.uint8)
    top = len(level_of_percent) - 1.0
    for row in range(len(ends)):
        end = np.uint64(ends[row])
        rise, base = sums[end], bases[end]
        if rounds[end] > window:
            start = end - np.uint64(window)
            rise, base = rise - sums[start], base - bases[start]
        if base > 0:
            codes[row] = level_of_percent[np.uint32(max(0.0, min(100 * rise / base + 1e-6, top)))]
    return codes


def _latest(past: Standing, who: str) -> Iterator[Coded]:
    def result(first: int, last: int) -> str:
        return " but ".join(filter(None, [_AT_LEAST[first], _AT_MOST[last]]))

    levels = len(_AT_LEAST)
    codes = np.where(past.now(Figure.ROUNDS) > 0, past.now(Figure.LAST_RESULT), levels).astype("u1")
    name, phrase = f"the {who}'s last result", f"where the {who}'s last round paid {{}}"
    weight = FACTORS["last_result"]
    yield Coded(
        Factor(f"{who}_last_result", name, levels, "ordinal", result, phrase, weight), codes
    )

    name = f"the {who}'s run of wins (or below 0, of losses)"
    edges = (-7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 7)
    yield _factor(past, f"{who}_streak", name, past.now(Figure.STREAK), edges, whole=True)

    since = past.now(Figure.SINCE_A_LARGE_WIN)
    since = np.where(since > 0, since, _COUNTS[-1])
    name = f"the number of rounds since the {who} last {'won' if who == 'player' else 'paid'}"
    yield _factor(past, f"{who}_large_win", f"{name} 10 stakes", since, _COUNTS[1:-3], whole=True)
