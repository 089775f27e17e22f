"""Which rounds of a batch keep to their layout: its limits, its deck, and the cards it needs."""

from collections.abc import Iterable, Sequence

import numpy as np

from certification.core.interface.layout import Holder, Layout
from certification.core.interface.rounds import NO_CARD, Flags, Integers, Rounds, Small
from game.cards import JOKER, Cards


def are_within_limits(layout: Layout, rounds: Rounds) -> Flags:
    ante_minor = rounds.stakes(layout.ante.column)
    legal = _are_offered(ante_minor, layout.ante.offered) & (ante_minor > 0)
    for count in layout.ante.counts:
        legal &= _are_offered(rounds.stakes(count.column), count.offered)
    for wager in layout.wagers_of("side"):
        stakes_minor = rounds.stakes(wager.column)
        legal &= (stakes_minor == 0) | _are_offered(stakes_minor, wager.offered)
    for wager in layout.wagers_of("raise"):
        times, rest = np.divmod(rounds.stakes(wager.column), np.maximum(ante_minor, 1))
        legal &= (rest == 0) & ((times == 0) | _are_offered(times, wager.offered))
    return legal


def open_beyond_the_limits(layout: Layout, rounds: Rounds) -> Flags:
    """Those whose first stakes are plainly there, and are not all among those that are offered."""
    ante_minor = rounds.stakes(layout.ante.column)
    is_plain, is_beyond = ante_minor > 0, ~_are_offered(ante_minor, layout.ante.offered)
    for count in layout.ante.counts:
        is_plain &= rounds.stakes(count.column) > 0
        is_beyond |= ~_are_offered(rounds.stakes(count.column), count.offered)
    for wager in layout.wagers_of("side"):
        stakes_minor = rounds.stakes(wager.column)
        is_beyond |= (stakes_minor > 0) & ~_are_offered(stakes_minor, wager.offered)
    return is_plain & is_beyond


def have_possible_cards(layout: Layout, rounds: Rounds) -> Flags:
    deal = rounds.deal(layout)
    possible = can_come_from(layout.deck, deal) & _show(deal, layout.first_places)
    for choice in layout.choices:
        possible &= (rounds.cards(choice.column) != NO_CARD).sum(axis=1) >= choice.least
    for count in layout.ante.counts:
        if counted := layout.holder_counted_by(count):
            possible &= rounds.repeated_cards(counted.column).counts == rounds.stakes(count.column)
    for holder in layout.holders:
        if holder.keeps:
            possible &= _are_draws(layout, holder, rounds)
        elif holder.own_deck:
            groups = rounds.repeated_cards(holder.column)
            possible &= ~groups.any(~can_come_from(holder.own_deck, groups.values))
    return possible


def show_their_cards(layout: Layout, rounds: Rounds, folded: Flags) -> Flags:
    """All of the deal, unless the player folded. Then only those that the wagers need."""
    deal, stakes = rounds.deal(layout), rounds.stakes_by_wager(layout)
    enough = folded | _show(deal, range(layout.cards_dealt))
    for wager in layout.wagers:
        if wager.places_needed:
            enough &= (stakes[wager.rides_on or wager.id] == 0) | _show(deal, wager.places_needed)
    return enough


def can_come_from(deck: Cards, cards: Small) -> Flags:
    """For each row, whether the deck has as many copies of each card as the row does."""
    return _fit_in(deck, np.ascontiguousarray(cards.T))


def _fit_in(deck: Cards, places: Sequence[Small] | Small, known_to_fit: int = 0) -> Flags:
    """The cards in so many of the first places need not be looked at again."""
    copies = np.bincount(deck, minlength=JOKER + 2).clip(max=127).astype(np.int8)
    copies[NO_CARD] = len(places)
    fit = np.ones(len(places[0]), np.bool_)
    for number in range(known_to_fit, len(places)):
        fit &= _copies_among(places[:number], places[number]) < copies.take(places[number])
    return fit


def _are_draws(layout: Layout, holder: Holder, rounds: Rounds) -> Flags:
    """Each hand has the cards that were kept, and with the discards it fits in one deck."""
    hands, kept = rounds.repeated_cards(holder.column), rounds.cards(holder.keeps)
    dealt = rounds.cards(layout.choice(holder.keeps).among)
    discards = np.where(kept == NO_CARD, dealt, np.int8(NO_CARD))
    owners, places = hands.owners, np.ascontiguousarray(hands.values.T)
    discarded = [place.take(owners) for place in discards.T]
    fit = _fit_in(layout.deck, [*discarded, *places], known_to_fit=len(discarded))
    kept_places = [place.take(owners) for place in kept.T]
    for number, place in enumerate(kept_places):
        is_there = _copies_among(kept_places[:number], place) < _copies_among(places, place)
        fit &= is_there | (place == NO_CARD)
    return ~hands.any(~fit)


def _copies_among(places: Sequence[Small] | Small, cards: Small) -> Small:
    """`places` has a row for each place, which is many times quicker than a row for each round."""
    copies = np.zeros(len(cards), np.int8)
    for place in places:
        copies += (place == cards).view(np.int8)
    return copies


def _show(deal: Small, places: Iterable[int]) -> Flags:
    shown = np.ones(len(deal), np.bool_)
    for place in places:
        shown &= deal[:, place] != NO_CARD
    return shown


def _are_offered(values: Integers, offered: Sequence[int]) -> Flags:
    if not isinstance(offered, range):
        return np.isin(values, offered)
    is_inside = (offered.start <= values) & (values < offered.stop)
    return np.asarray(is_inside & ((values - offered.start) % offered.step == 0))
