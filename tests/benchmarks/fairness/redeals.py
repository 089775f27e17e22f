"""Rigs that deal wins again: the whole round, or only the dealer's cards or the board."""

from functools import partial

import numpy as np

from certification.certify.selftest.dealer import filled
from certification.core.interface.rounds import NO_CARD
from tests.benchmarks.fairness.knowing import Rig, against_redeals, likelihood_ratio
from tests.benchmarks.fairness.reference import CROWD, due, quantile
from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.casino import LARGE_WIN, Cheat, session

MARK = 7
"""The player whom a rig singles out."""


def whole_round_again(game, deals, chance):
    dealer = plays.dealer_of(game)
    return dealer.deal(plays.bets_of(dealer.layout, deals), plays.CARELESS, chance)


def _dealers_cards_again(game, deals, chance):
    """Those that the player had not seen, so her choices stand."""
    dealer = plays.dealer_of(game)
    is_the_dealers = np.isin(
        range(dealer.layout.cards_dealt), plays.places_of(game, "dealer_cards")
    )
    seen = deals.column("seen")
    again = dealer.deal_the_unseen_again(deals.having({"seen": seen | ~is_the_dealers}), chance)
    return again.having({"seen": seen})


def _board_again(game, deals, chance):
    """Before any of it is shown, so she plays to the new one."""
    dealer = plays.dealer_of(game)
    cards = deals.deal(dealer.layout)
    cards[:, plays.places_of(game, "community")] = NO_CARD
    cards = filled(cards, dealer.layout.deck, chance)
    return plays.played_again(dealer, deals, plays.CARELESS, chance, cards)


def _where(weight, takes_wins=True):
    """`weight` is from 0 to 1, given the game and what is known of one round or of all."""

    def deal(game, count, seed, strength):
        def chance(known, won):
            return strength * weight(game, known) if won == takes_wins else 0

        return session(game, count, seed, CROWD, Cheat(whole_round_again, chance))

    def knowing_test(game, played):
        weights = weight(game, played.known) * ~played.rounds.void * (-1.0 if takes_wins else 1.0)
        return likelihood_ratio(played.rounds.column("won"), due(game, played).won, weights)

    return Rig(deal, knowing_test, follows_wins=True)


def _only(part_again, suits):
    def deal(game, count, seed, strength):
        cheat = Cheat(part_again, lambda known, won: strength * won)
        return session(game, count, seed, CROWD, cheat)

    def knowing_test(game, played):
        def won(deals):
            return plays.dealer_of(game).settle(deals, played.antes_minor).column("won")

        again = partial(part_again, game, played.deals, plays.generator("knowing"))
        return against_redeals(won, played.deals, again, -1.0 * ~played.rounds.void)

    return Rig(deal, knowing_test, suits, follows_wins=True)


def _high(figure, share):
    return lambda game, known: getattr(known, figure) >= quantile(game, figure, 1 - share)


def _both(one, other):
    return lambda game, known: one(game, known) & other(game, known)


def _by_stake(game, known):
    return known.stake_minor / quantile(game, "stake_minor", 1)


def _of_the_mark(game, known):
    return known.player == MARK


def _low_balance(game, known):
    return known.balance_minor <= quantile(game, "balance_minor", 0.15)


RIGS = {
    "all wins": _where(lambda game, known: True),
    "wins of the 2% of largest bets": _where(_high("stake_minor", 0.01)),
    "wins in proportion to the stake": _where(_by_stake),
    "one player's wins": _where(_of_the_mark),
    "wins in one hour": _where(lambda game, known: known.hour == 2),
    "wins late in the history": _where(lambda game, known: known.progress >= 14 / 15),
    "wins after a large win": _where(lambda game, known: known.last_return >= LARGE_WIN),
    "wins after a raise of stake": _where(lambda game, known: known.rise_minor > 0),
    "wins while the recent return is high": _where(_high("recent_return", 0.2)),
    "wins at a high balance": _where(_high("balance_minor", 0.15)),
    "wins at a low balance": _where(_low_balance),
    "losses after a long pause": _where(lambda game, known: known.pause_seconds > 1_800, False),
    "wins at one table": _where(lambda game, known: known.table == 2),
    "wins of high stakes at night": _where(
        _both(_high("stake_minor", 0.25), lambda game, known: known.hour < 6)
    ),
    "wins of one player's larger bets": _where(_both(_of_the_mark, _high("stake_minor", 0.45))),
    "wins at a high balance after a win": _where(
        _both(_high("balance_minor", 0.25), lambda game, known: known.losses == 0)
    ),
    "only the dealer's hidden cards": _only(_dealers_cards_again, plays.has_a_dealer),
    "only the board": _only(_board_again, plays.has_a_board),
}
"""The largest bets are all of one size, so the highest 1% of stakes takes in the whole 2%."""
