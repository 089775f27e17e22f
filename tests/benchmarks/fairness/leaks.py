"""Rigs in which a choice and the cards not yet seen depend on each other."""

from functools import cache, partial

import numpy as np

from certification.certify.selftest.dealer import REPORTED, filled
from certification.core.interface.rounds import CARDS, NO_CARD, STAKE, Repeated
from game.cards import RANK_NAMES
from tests.benchmarks.fairness.knowing import Rig, against_redeals
from tests.benchmarks.fairness.redeals import MARK
from tests.benchmarks.fairness.reference import CROWD
from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.casino import Cheat, session

_OTHER_PLAYS = 6
_SHOWING = CROWD._replace(shows_folds=True)


@cache
def _always_seen(game):
    dealer, chance = plays.dealer_of(game), plays.generator("seen")
    return dealer.deal(dealer.bets(1_000, chance), 1, chance).column("seen").all(axis=0)


def _first_unseen(game, column):
    return next(x for x in plays.places_of(game, column) if not _always_seen(game)[x])


def _at_random(game, deals, chance):
    dealer = plays.dealer_of(game)
    return [plays.played_again(dealer, deals, 1, chance) for _ in range(_OTHER_PLAYS)]


def _margins(game, deals):
    """Without the side bets, which no choice changes."""
    dealer = plays.dealer_of(game)
    nothing = np.zeros(len(deals), np.int64)
    bare = deals.having({STAKE + x.column: nothing for x in dealer.layout.wagers_of("side")})
    settled = dealer.settle(bare, nothing + dealer.antes_minor[0])
    if settled.has(REPORTED + "win"):
        return settled.column(REPORTED + "win")
    return settled.due_minor - settled.staked_minor


# Each omen takes some deals, and gives a function that says whether a version of them bodes well.


def _low_dealers_card(game, deals, chance):
    layout, place = plays.dealer_of(game).layout, _first_unseen(game, "dealer_cards")
    return lambda version: version.deal(layout)[:, place] // 4 < RANK_NAMES.index("9")


def _next_card_pairs(game, deals, chance):
    layout, place = plays.dealer_of(game).layout, _first_unseen(game, "community")

    def pairs(version):
        ranks = version.deal(layout) // 4
        return (ranks[:, layout.first_places] == ranks[:, [place]]).any(axis=1)

    return pairs


def _bold_play_wins(game, deals, chance):
    layout = plays.dealer_of(game).layout
    bold = plays.boldest(layout, _at_random(game, deals, chance))
    return lambda version: _margins(game, plays.with_cards_of(layout, bold, version)) > 0


def _played_by(omen, game, deals, chance):
    layout, versions = plays.dealer_of(game).layout, [deals, *_at_random(game, deals, chance)]
    extremes = [plays.meekest(layout, versions), plays.boldest(layout, versions)]
    return plays.one_of(extremes, omen(game, deals, chance)(deals))


def _held_for_the_draw(game, deals, chance):
    """She knows the card that would come in each place of each hand, and tries a few holds."""
    dealer = plays.dealer_of(game)
    hands = deals.repeated_cards("final").counts
    dealt = np.repeat(deals.cards("dealt"), hands, axis=0)
    coming = filled(np.hstack([dealt, np.full_like(dealt, NO_CARD)]), dealer.layout.deck, chance)
    versions = []
    for version in (deals, *_at_random(game, deals, chance)):
        kept = np.repeat(version.cards("held"), hands, axis=0)
        finals = np.where(kept == NO_CARD, coming[:, dealt.shape[1] :], kept)
        versions.append(version.having({CARDS + "final": Repeated(hands, finals)}))
    return plays.one_of(versions, np.argmax([_margins(game, x) for x in versions], axis=0))


def _unseen_test(score, game, played, weights):
    chance = plays.generator("knowing")
    matters = (weights != 0) & ~played.rounds.void
    if not matters.any():
        return 0.0
    deals = played.deals[matters]
    again = partial(plays.dealer_of(game).deal_the_unseen_again, deals, chance)
    return against_redeals(score(game, deals, chance), deals, again, weights[matters])


def _knows(player):
    return player == MARK


def _all_know(player):
    return player >= 0


def _leak(other_version, knows, crowd):
    def deal(game, count, seed, strength):
        cheat = Cheat(other_version, lambda known, won: strength * knows(known.player))
        return session(game, count, seed, crowd, cheat)

    return deal


def _peek(omen, knows, suits):
    """The test asks whether the omen is good more often, the more she stakes after the deal."""

    def knowing_test(game, played):
        antes = plays.antes_staked(plays.dealer_of(game).layout, played.deals)
        hers = knows(played.known.player)
        return _unseen_test(omen, game, played, (antes - antes[hers].mean()) * hers)

    return Rig(_leak(partial(_played_by, omen), knows, _SHOWING), knowing_test, suits)


def _peek_at_the_draw(knows):
    def hands_won(game, deals, chance):
        # The root keeps one rare win from deciding the test.
        hands = plays.hands_of(plays.dealer_of(game).layout, deals)
        return lambda version: np.sqrt(_margins(game, version) / hands) * np.sqrt(hands)

    def knowing_test(game, played):
        return _unseen_test(hands_won, game, played, 1.0 * knows(played.known.player))

    deal = _leak(_held_for_the_draw, knows, CROWD)
    return Rig(deal, knowing_test, lambda game: not plays.is_at_a_table(game))


def _folded(game, deals):
    dealer = plays.dealer_of(game)
    settled = dealer.settle(deals, np.full(len(deals), dealer.antes_minor[0]))
    if settled.has("outcome folded"):
        return settled.outcome("folded")
    return deals.stakes("play") == 0


def _tempting(game, deals, chance):
    """After a fold, up to three more deals are tried for cards with which she would have won."""
    dealer, would_win = plays.dealer_of(game), _bold_play_wins(game, deals, chance)
    versions = [deals, *(dealer.deal_the_unseen_again(deals, chance) for _ in range(3))]
    first_winner = np.argmax([would_win(x) for x in versions], axis=0)
    return plays.one_of(versions, first_winner * _folded(game, deals))


def _tempting_test(game, played):
    return _unseen_test(_bold_play_wins, game, played, 1.0 * _folded(game, played.deals))


RIGS = {}
for _who, _they_know in {"one player knows": _knows, "all players know": _all_know}.items():
    RIGS |= {
        f"{_who} the dealer's first card": _peek(_low_dealers_card, _they_know, plays.has_a_dealer),
        f"{_who} all the hidden cards": _peek(_bold_play_wins, _they_know, plays.is_at_a_table),
        f"{_who} the next community card": _peek(_next_card_pairs, _they_know, plays.has_a_board),
        f"{_who} the draw": _peek_at_the_draw(_they_know),
    }
RIGS["tempting cards after a fold"] = Rig(
    _leak(_tempting, _all_know, _SHOWING), _tempting_test, plays.has_folds
)
