"""What the game and each player had staked and won before each round, as factors.

Every figure is a plain sum over earlier rounds, and is cut at fixed round numbers, so that a
finding can be checked in a spreadsheet. Cuts taken from the data would depend on later rounds.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.factors import Factor, between, codes_of, round_numbers
from certification.audit.fairness.sequence import by_player
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from rng.compiled import compiled

_COARSE = (25, 40, 50, *range(60, 115, 5), 120, 150, 200)
_FINE = (50, 60, 70, 75, 80, 84, 87, 90, 92, *range(93, 101), 102, 105, 110, 120)
_SHARES = tuple(range(10, 100, 5))
_MOST_COUNTED = 5
"""In stakes. A game may steer by its small wins, which one large one would drown in a plain sum."""
_COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1_000, 2_000, 5_000)
_AT_LEAST = ("", "something", "over its stake", "3 stakes or more", "10 stakes or more")
_AT_MOST = ("nothing", "no more than its stake", "under 3 stakes", "under 10 stakes", "")
_LARGE = 4
_BREAK = 30 * 60 * 1_000_000
"""The pause, in microseconds, that ends a sitting."""


class Results(NamedTuple):
    """Of each round, in the order of play."""

    stake_minor: Array
    """As it was chosen before the deal."""
    staked_minor: Array
    paid_minor: Array
    win_minor: Array
    """Before any double."""
    won: Array
    instants: Array | None


class _Past:
    """Rounds in runs, of the whole game or of one player each, and each run in order of play."""

    def __init__(self, results: Results, earlier: Array, players: Array | None) -> None:
        self._rows: Array | slice = slice(None)
        self.places = np.arange(len(earlier), dtype=np.int32)
        self.starts = np.zeros(len(earlier), np.int32)
        self.ends = earlier.astype(np.int32)
        """The rounds from a run's start to here are known to have come earlier."""
        if players is not None:
            self._rows = by_player(players)
            new_player = np.diff(players[self._rows], prepend=-2) != 0
            self.starts = self.latest(new_player)
            self.ends = self.latest(new_player | (np.diff(earlier[self._rows], prepend=0) != 0))
        self.results = Results(*(None if x is None else x[self._rows] for x in results))  # type: ignore[arg-type]
        self.known = self.ends > self.starts
        self.last = np.maximum(self.ends - 1, 0)
        paid, staked = self.results.paid_minor, self.results.staked_minor
        self.sizes = (paid > 0).astype(np.uint8) + (paid > staked)
        self.sizes += (paid >= 3 * staked).astype(np.uint8) + (paid >= 10 * staked)
        self.paid, self.staked = _running(paid), _running(staked)

    def latest(self, marked: Array) -> Array:
        """The place of the latest marked round, up to and including each."""
        return np.maximum.accumulate(np.where(marked, self.places, 0))

    def opening(self, window: int | None) -> Array:
        return np.maximum(self.starts, self.ends - window) if window else self.starts

    def total(self, running: Array, opening: Array) -> Array:
        sums: Array = running[self.ends]
        sums -= running[opening]
        return sums

    def factor(
        self,
        factor_id: str,
        name: str,
        values: Array,
        edges: Sequence[int],
        show: Callable[[int], str] = "{:,}".format,
        whole: bool = False,
        weight: float = 1,
    ) -> Factor:
        codes, levels = codes_of(values.astype(np.float32), edges), len(edges) + 1
        codes = self.in_order_of_play(np.where(self.known, codes, np.uint8(levels)))
        span, phrase = between(edges, show, whole), f"where {name} was {{}}"
        return Factor(factor_id, name, codes, levels, "ordinal", span, phrase, weight)

    def in_runs(self, values: Array) -> Array:
        return values[self._rows]

    def in_order_of_play(self, values: Array) -> Array:
        if isinstance(self._rows, slice):
            return values
        placed = np.empty_like(values)
        placed[self._rows] = values
        return placed


def _running(values: Array) -> Array:
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, dtype=np.float64, out=sums[1:])
    return sums


def of_the_game(results: Results, earlier: Array, money: Callable[[int], str]) -> Iterator[Factor]:
    past = _Past(results, earlier, None)
    yield from _rates(past, "game", (5, 10, 20, 50, 100, 200, 500, 1_000, 5_000))
    yield from _latest(past, "game")
    opening = past.opening(30)
    name = "the sum staked in the game's last 30 rounds"
    staked = past.total(past.staked, opening)
    edges = [x * 10**power for power in range(2, 10) for x in (1, 2, 3, 5, 7)]
    edges = [x for x in edges if staked.min() < x <= staked.max()]
    yield past.factor("game_stakes", name, staked, edges, money, weight=FACTORS["game_stakes"])


def of_the_players(
    results: Results, earlier: Array, players: Array | None, money: Callable[[int], str]
) -> tuple[list[Factor], Array]:
    """The factors, and how many rounds each round's player had played before it.

    `players` is None if all the rounds are one player's.
    """
    past = _Past(results, earlier, players)
    factors = list(_stakes(past))
    played = past.ends - past.starts
    if past.starts.any():  # With one player, these would only repeat the game's.
        factors += (*_rates(past, "player", (5, 10, 20, 50, 100)), *_latest(past, "player"))
        name, codes = "the number of the player's earlier rounds", codes_of(played, _COUNTS)
        codes, span = past.in_order_of_play(codes), between(_COUNTS, "{:,}".format, whole=True)
        levels, phrase = len(_COUNTS) + 1, f"where {name} was {{}}"
        factors.append(
            Factor("tenure", name, codes, levels, "ordinal", span, phrase, FACTORS["tenure"])
        )
    factors.append(_net_win(past, money))
    if past.starts.any():
        factors.append(_luck(past, results.won, earlier))
    if past.results.instants is not None:
        factors.append(_sitting(past, past.results.instants))
    return factors, past.in_order_of_play(played)


def _net_win(past: _Past, money: Callable[[int], str]) -> Factor:
    net = past.total(past.paid - past.staked, past.starts)
    sizes = round_numbers(400, int(np.abs(net).max()))
    edges = [*(-x for x in reversed(sizes)), 0, *sizes]

    def signed(amount: int) -> str:
        return "-" * (amount < 0) + money(abs(amount))

    return past.factor("player_net", "the player's net win so far", net, edges, signed)


def _luck(past: _Past, won: Array, earlier: Array) -> Factor:
    # A win is taken to be as likely as in all the game's earlier rounds.
    usual = past.in_runs((_running(won)[earlier] + 1) / (earlier + 2))
    scores = past.total(_running(past.results.won - usual), past.starts)
    usual *= 1 - usual
    scores /= np.sqrt(past.total(_running(usual), past.starts) + 1)
    name = "the player's wins so far, in standard deviations from the game's,"
    return past.factor("player_luck", name, scores, (-3, -2, -1, 0, 1, 2, 3))


def _sitting(past: _Past, instants: Array) -> Factor:
    pauses = np.diff(instants, prepend=instants[0]) >= _BREAK
    # The pause before this very round is left out: a time taken at its end shows its length.
    sat_down = past.latest(pauses | (past.places == past.starts))[past.last]
    name = "the number of earlier rounds since the player's last pause of 30 minutes"
    return past.factor("sitting", name, past.ends - sat_down, _COUNTS[1:], whole=True)


def _rates(past: _Past, who: str, windows: Sequence[int]) -> Iterator[Factor]:
    """Recent results, in each of the ways in which a game might keep count of them."""
    results, rounds = past.results, np.arange(len(past.places) + 1, dtype=np.float64)
    capped = f"mean win per stake (counting at most {_MOST_COUNTED} stakes, and no doubles)"

    def per_stake(amounts_minor: Array) -> Array:
        return np.asarray(amounts_minor / results.staked_minor.clip(1))

    def measures() -> Iterator[tuple[str, str, Array, Array, Sequence[int]]]:
        """Each running total is made only when its turn comes, which saves memory."""
        yield "return", "return", past.paid, past.staked, (*windows[1:], 0)
        sums = _running(per_stake(results.paid_minor))
        yield "mean_return", "mean return per round", sums, rounds, windows[2:8]
        sums = _running(np.minimum(per_stake(results.win_minor), _MOST_COUNTED))
        yield "small_wins", capped, sums, rounds, windows[:7]
        yield "wins", "share of wins", _running(results.won), rounds, windows[:5]

    for measure, words, sums, bases, spans in measures():
        weight = FACTORS[f"{who}_return" if measure == "return" else measure]
        for window in spans:
            edges: Sequence[int] = _FINE if who == "game" and not 0 < window < 500 else _COARSE
            edges = _SHARES if measure == "wins" else edges
            level_of = codes_of(np.arange(edges[-1] + 1), edges)
            codes = _levels(sums, bases, past.starts, past.ends, window or len(rounds), level_of)
            over = f"over the last {window:,} rounds" if window else "so far"
            name, span = f"the {who}'s {words} {over}", between(edges, "{}%".format)
            yield Factor(
                f"{who}_{measure}_{window or 'so_far'}",
                name,
                past.in_order_of_play(codes),
                len(edges) + 1,
                "ordinal",
                span,
                f"where {name} was {{}}",
                weight,
                minor=measure != "return",
            )


@compiled
def _levels(
    sums: Array, bases: Array, starts: Array, ends: Array, window: int, level_of_percent: Array
) -> Array:
    """Each round's level, by one running total's rise over its window as a share of another's."""
    codes = np.full(len(ends), level_of_percent[-1] + 1, np.uint8)
    for row in range(len(ends)):
        end = ends[row]
        start = max(starts[row], end - window)
        base = bases[end] - bases[start]
        if base > 0:
            percent = 100 * (sums[end] - sums[start]) / base + 1e-6
            codes[row] = level_of_percent[int(max(0, min(percent, len(level_of_percent) - 1)))]
    return codes


def _latest(past: _Past, who: str) -> Iterator[Factor]:
    def result(first: int, last: int) -> str:
        return " but ".join(filter(None, [_AT_LEAST[first], _AT_MOST[last]]))

    codes = past.in_order_of_play(np.where(past.known, past.sizes[past.last], np.uint8(5)))
    name, phrase = f"the {who}'s last result", f"where the {who}'s last round paid {{}}"
    yield Factor(
        f"{who}_last_result", name, codes, 5, "ordinal", result, phrase, FACTORS["last_result"]
    )

    won = past.results.won
    changed = (won != np.roll(won, 1)) | (past.places == past.starts)
    streak = (past.ends - past.latest(changed)[past.last]) * np.where(won[past.last], 1, -1)
    name = f"the {who}'s run of wins (or below 0, of losses)"
    edges = (-7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 7)
    yield past.factor(f"{who}_streak", name, streak, edges, whole=True)

    large = past.latest(past.sizes == _LARGE)[past.last]
    since = np.where((large >= past.starts) & (large > 0), past.ends - large, _COUNTS[-1])
    name = f"the number of rounds since the {who} last {'won' if who == 'player' else 'paid'}"
    yield past.factor(f"{who}_large_win", f"{name} 10 stakes", since, _COUNTS[1:-3], whole=True)


def _stakes(past: _Past) -> Iterator[Factor]:
    stakes = past.results.stake_minor
    usual = past.total(_running(stakes), past.starts) / (past.ends - past.starts).clip(1)
    for factor_id, other, amounts, edges in (
        ("stake_change", "last", stakes[past.last], (51, 100, 101, 200, 400)),
        ("usual_stake", "average so far", usual, (50, 100, 150, 200, 300, 500)),
    ):
        name, shares = f"the stake, as a share of the player's {other},", 100 * stakes
        yield past.factor(factor_id, name, shares / amounts.clip(1), edges, "{}%".format)
