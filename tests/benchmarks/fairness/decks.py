"""Rigs in which a round's cards depend on those of the player's last round, or of the table's."""

import numpy as np
from scipy.stats import hypergeom

from certification.certify.selftest.bulk import as_audited
from certification.certify.selftest.dealer import filled
from certification.core.interface.rounds import NO_CARD
from tests.benchmarks.fairness.knowing import Rig, likelihood_ratio
from tests.benchmarks.fairness.redeals import MARK
from tests.benchmarks.fairness.reference import CROWD
from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.casino import session, shown

_CROWD = CROWD._replace(balances=False, shows_folds=True)
"""These players pay no heed to results, so their cards can be changed after they have played."""
_CARRIED = 2
_NONE = -1


def _each_player(known):
    return _previous(known.player)


def _one_player(known):
    return np.where(known.player == MARK, _previous(known.player), _NONE)


def _each_table(known):
    return _previous(known.table)


def _one_table(known):
    return np.where(known.table == 2, _previous(known.table), _NONE)


def _previous(owners):
    order = np.argsort(owners, kind="stable")
    previous = np.full(len(owners), _NONE)
    previous[order[1:]] = np.where(np.diff(owners[order]) == 0, order[:-1], _NONE)
    return previous


def _from_the_rest(last, deck, chance):
    return filled(np.hstack([last, np.full_like(last, NO_CARD)]), deck, chance)[:, last.shape[1] :]


def _carried_over(last, deck, chance):
    """Some of the last round's cards come again, in any places."""
    cards = chance.permuted(last, axis=1)
    cards[:, _CARRIED:] = NO_CARD
    return filled(chance.permuted(cards, axis=1), deck, chance)


def _rig(next_cards, previous_of):
    def deal(game, count, seed, strength):
        dealer, chance = plays.dealer_of(game), plays.generator(f"{seed}/deck")
        played = session(game, count, seed, _CROWD)
        previous, cards = previous_of(played.known), played.deals.deal(dealer.layout)
        waiting = (previous != _NONE) & (chance.random(count) < strength)
        while waiting.any():
            ready = waiting & ~waiting[previous]
            cards[ready] = next_cards(cards[previous[ready]], dealer.layout.deck, chance)
            waiting &= ~ready
        deals = plays.played_again(dealer, played.deals, plays.CARELESS, chance, cards)
        old, settled = played.rounds, shown(dealer, deals, played.antes_minor, _CROWD)
        seconds = (old.time - old.time[0]) // 1_000_000
        rounds = as_audited(settled, old.player.codes, seconds, old.void)
        return played._replace(rounds=rounds.having({"table": old.table}), deals=deals)

    def knowing_test(game, played):
        layout, previous = plays.dealer_of(game).layout, previous_of(played.known)
        cards, size = played.deals.deal(layout), layout.cards_dealt
        shared = (cards[:, :, None] == cards[previous][:, None, :]).sum(axis=(1, 2))
        fair = hypergeom(len(layout.deck), size, size)
        came, chance = shared >= _CARRIED, fair.sf(_CARRIED - 1)
        if next_cards is _from_the_rest:
            came, chance = shared == 0, fair.pmf(0)
        return likelihood_ratio(came, np.full(len(came), chance), 1.0 * (previous != _NONE))

    return Rig(deal, knowing_test)


RIGS = {
    f"{fault}, {where}": _rig(next_cards, previous_of)
    for fault, next_cards in {"no shuffle": _from_the_rest, "cards carried": _carried_over}.items()
    for where, previous_of in {
        "each player": _each_player,
        "one player": _one_player,
        "each table": _each_table,
        "one table": _one_table,
    }.items()
}
