"""A casino whose players have habits, tables and balances, for any game.

Every round is dealt beforehand in up to two versions. The rounds are then gone through one by one,
so that the players and a rig can both react to what came before.
"""

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from certification.certify.selftest.bulk import as_audited
from certification.core.interface.rounds import Names, Rounds
from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.stakes import Stakes

LARGE_WIN = 2.5
"""What a large win pays, as a multiple of all its stakes."""
RECENT = 200
"""The rounds over which the game's recent return is taken."""

_PLAYERS = 30
_PAUSE_SECONDS, _GAP_SECONDS, _LEAST_GAP_SECONDS = 10, 5 * 3_600, 3_600
_CHANGES_STAKE, _CHANGES_TABLE, _VOIDS = 0.1, 0.1, 0.003
_MOST_ANTES = 10
"""No game lets more than this many be staked in a round, so a balance must cover them."""


class Habits(NamedTuple):
    """None of them makes a game unfair."""

    staking: str = ""
    """Either "doubles after a loss" or "raises after a win". Otherwise stakes change by whim."""
    stops: str = ""
    """A sitting may end "after a loss" or "after a large win"."""
    tilts: str = ""
    """After two losses, play is "worse" or "bolder"."""
    sitting: int = 0
    """Its mean number of rounds. With 0, nobody takes a break."""
    side_bets: bool = False
    """From a tenth of the ante to ten times it, as far as the limits allow."""
    large_bets: float = 0
    tables: int = 0
    balances: bool = False
    shows_folds: bool = False


class Known(NamedTuple):
    """What is known before a round is dealt: of one round, or as arrays of them all."""

    progress: float
    """The share of the history that has gone."""
    player: int
    table: int
    hour: int
    pause_seconds: float
    stake_minor: int
    """The ante, or the price of all the hands."""
    rise_minor: int
    """From the player's last stake."""
    balance_minor: float
    losses: int
    """The player's run of them."""
    last_return: float
    """Of the player's last round."""
    recent_return: float


class Cheat(NamedTuple):
    other_version: Callable
    """From the game, the first version of every round and a generator."""
    chance: Callable[[Known, bool], float]
    """That the other is used, from what is known and whether the first would win."""


class Session(NamedTuple):
    rounds: Rounds
    deals: Rounds
    """As `Dealer.deal` gives them."""
    known: Known
    antes_minor: np.ndarray
    sides_minor: np.ndarray
    """By round and side bet."""


@dataclass(slots=True)
class _Player:
    level: int
    table: int
    balance_minor: float
    second: float = 0
    stake_minor: int = 0
    losses: int = 0
    last_return: float = 0


def seconds_taken(won):
    """A win takes longer to show."""
    return 5 + 15 * won


def session(game, count, seed, habits, cheat=None):
    assert not (cheat and habits.tilts), "A round has only two versions."
    dealer, chance = plays.dealer_of(game), plays.generator(seed)
    stakes = Stakes(dealer, count, habits, chance)
    deals = dealer.deal(stakes.bets, plays.CARELESS, chance)
    if cheat:
        deals = Rounds.joined([deals, cheat.other_version(game, deals, chance)])
    elif habits.tilts:
        deals = Rounds.joined([deals, _on_tilt(dealer, deals, habits.tilts, chance)])
    void = chance.random(count) < _VOIDS
    returns = plays.Returns.of(dealer, deals)
    log = _play(stakes, returns, void.tolist(), habits, cheat, random.Random(seed))
    used, seconds, antes_minor, sides_minor, deposits_minor, known = map(
        np.array, zip(*log, strict=True)
    )
    deals, known = deals[used], Known(*known.T)
    sides_minor = sides_minor.astype(np.int64)
    deals = deals.having(stakes.side_columns(sides_minor))
    players = known.player.astype(np.int64)
    rounds = as_audited(shown(dealer, deals, antes_minor, habits), players, seconds, void)
    if habits.tables:
        names = [f"T{x}" for x in range(habits.tables)]
        rounds = rounds.having({"table": Names(known.table.astype(np.int32), names)})
    if habits.balances:
        rounds = rounds.having({"balances_minor": _balances(rounds, deposits_minor, stakes)})
    return Session(rounds, deals, known, antes_minor, sides_minor)


def shown(dealer, deals, antes_minor, habits):
    """Settled, with the cards that this casino shows."""
    settled = dealer.settle(deals, antes_minor)
    return plays.with_cards_of(dealer.layout, settled, deals) if habits.shows_folds else settled


def _on_tilt(dealer, deals, tilts, chance):
    if tilts == "worse":
        return plays.played_again(dealer, deals, 1, chance)
    others = [plays.played_again(dealer, deals, 1, chance) for _ in range(3)]
    # Her usual play is not among them, since its later choices follow cards that she has not seen.
    return plays.boldest(dealer.layout, others)


def _play(stakes, returns, void, habits, cheat, chance):
    """For each round: its version, second, ante, side bets and deposit, and what was known."""
    count, levels, tables = len(void), stakes.levels, max(1, habits.tables)
    hands, main_staked, main_paid, margins, side_pays = (x.tolist() for x in returns)

    def result(deal, ante_minor, sides_minor):
        on_sides = sum(sides_minor)
        from_sides = sum(map(float.__mul__, side_pays[deal], sides_minor))
        won = margins[deal] * ante_minor + from_sides > on_sides
        return (
            main_staked[deal] * ante_minor + on_sides,
            main_paid[deal] * ante_minor + from_sides,
            won,
        )

    players = [
        _Player(chance.randrange(levels), x % tables, stakes.buy_in_minor) for x in range(_PLAYERS)
    ]
    turns = [(float(x), x) for x in range(_PLAYERS)]
    all_staked, all_paid = [0.0], [0.0]
    for number in range(count):
        second, name = turns[0]
        player = players[name]
        ante_minor, sides_minor = stakes.of(number, player.level)
        stake_minor = ante_minor * hands[number]
        deposit_minor = _deposit(player, stake_minor, sides_minor, stakes.buy_in_minor)
        player.balance_minor += deposit_minor
        start = max(0, number - RECENT)
        known = Known(
            *(number / count, name, player.table, second // 3_600 % 24, second - player.second),
            *(stake_minor, stake_minor - player.stake_minor, player.balance_minor),
            *(player.losses, player.last_return),
            (all_paid[-1] - all_paid[start]) / max(1, all_staked[-1] - all_staked[start]),
        )
        deal = number + count if habits.tilts and player.losses >= 2 else number
        staked, paid, won = result(deal, ante_minor, sides_minor)
        if cheat and chance.random() < cheat.chance(known, won):
            deal = number + count
            staked, paid, won = result(deal, ante_minor, sides_minor)
        yield deal, second, ante_minor, sides_minor, deposit_minor, known

        wait = seconds_taken(won) + chance.expovariate(1 / _PAUSE_SECONDS)
        if void[number]:
            paid, won = staked, False
        all_staked.append(all_staked[-1] + staked)
        all_paid.append(all_paid[-1] + paid)
        player.balance_minor += paid - staked
        player.second, player.stake_minor, player.last_return = second, stake_minor, paid / staked
        player.losses = 0 if won else player.losses + 1
        player.level = _next_level(player.level, levels, won, habits.staking, chance)
        if chance.random() < _CHANGES_TABLE:
            player.table = chance.randrange(tables)
        if chance.random() < _chance_of_a_break(player, habits):
            wait += _LEAST_GAP_SECONDS + chance.expovariate(1 / _GAP_SECONDS)
        heapq.heapreplace(turns, (second + wait, name))


def _deposit(player, stake_minor, sides_minor, buy_in_minor):
    """Enough for any play of the round. What is far more than enough is now and then taken out."""
    spare_minor = player.balance_minor - _MOST_ANTES * stake_minor - sum(sides_minor)
    if spare_minor < 0:
        return -int(spare_minor // buy_in_minor) * buy_in_minor
    if spare_minor > 3 * buy_in_minor and player.losses >= 3:
        return -int(spare_minor // buy_in_minor - 1) * buy_in_minor
    return 0


def _next_level(level, levels, won, staking, chance):
    if staking == "doubles after a loss":
        return 0 if won else min(level + 1, levels - 1)
    if staking == "raises after a win":
        return min(level + 1, levels - 1) if won else 0
    return chance.randrange(levels) if chance.random() < _CHANGES_STAKE else level


def _chance_of_a_break(player, habits):
    if habits.stops == "after a loss":
        return 0.5 * (player.losses > 0)
    if habits.stops == "after a large win" and player.last_return >= LARGE_WIN:
        return 1
    return 1 / habits.sitting if habits.sitting else 0


def _balances(rounds, deposits_minor, stakes):
    """From the settled amounts, which a cap or rounding may have made less than was reckoned."""
    net_minor = rounds.paid_minor - rounds.staked_minor
    after_minor = np.empty(len(rounds), np.int64)
    for player in range(_PLAYERS):
        hers = rounds.player.codes == player
        after_minor[hers] = stakes.buy_in_minor + (deposits_minor + net_minor)[hers].cumsum()
    return np.column_stack([after_minor - net_minor, after_minor])
