"""The cards of a recorded round: whether there are enough of them, and a source that deals them."""

from collections.abc import Collection

from certification.core.interface.layout import Holder, Layout
from certification.core.interface.recording import FaultError, RecordedRound
from certification.core.wording import counted
from certification.ingest.values import NotRecordedError
from game.cards import Card, Cards, misfit, show_cards, without
from rng.keys import DEAL, Use, double_use, draw_use


class RecordedCards:
    """Spare cards stand in for those that are not recorded, until it is known which mattered."""

    def __init__(self, layout: Layout, recorded: RecordedRound) -> None:
        self._layout, self._recorded = layout, recorded
        self._dealt = cards_by_place(layout, recorded)
        self._stacks: dict[Use, Cards] = {}
        self._in_part: set[Use] = set()
        """The uses of a fresh deck, of which a history shows only the cards that counted."""
        self._stand_ins: dict[Use, Cards] = {}
        self._latest_use = DEAL

    def top(self, use: Use, pool: Cards, count: int) -> Cards:
        self._latest_use = use
        if use == DEAL and use not in self._stacks:
            spare = iter(self._spare(use, pool, tuple(self._dealt.values()), count))
            self._stacks[use] = tuple([self._dealt.get(x) or next(spare) for x in range(count)])
        cards = self._stacks.get(use, ())
        return cards + self._spare(use, pool, cards, count) if use in self._in_part else cards

    def end_move(self) -> Cards:
        """Gives the stand-ins of the shuffle that the move drew on, or else those of the deal."""
        use, self._latest_use = self._latest_use, DEAL
        return self._stand_ins.get(use, ())

    def _spare(self, use: Use, pool: Cards, shown: Cards, count: int) -> Cards:
        if use not in self._stand_ins:
            lacking = count - len(shown)
            spare = [card for card in pool if card not in shown][:lacking] if lacking else []
            self._stand_ins[use] = tuple(spare)
        return self._stand_ins[use]

    def require(self, places: Collection[int], may_have_folded: bool) -> None:
        """A card that is lacking after a fold is no fault, but the round cannot then be judged."""
        for holder in self._layout.holders:
            if not holder.places:
                continue
            column, cards = holder.column, self._recorded.cards[holder.column]
            is_short = any(place in places for place in holder.places[len(cards) :])
            if is_short and not cards:
                raise NotRecordedError(f"{column}: it is blank")
            is_broken = holder.comes_whole and 0 < len(cards) < holder.size
            if is_short and may_have_folded and not is_broken:
                raise NotRecordedError(f"{column}: it lacks cards that a wager was settled on")
            if is_short or is_broken or len(cards) > holder.size:
                expected = f"{counted(holder.size, 'card')} in {column}"
                raise FaultError("card", holder.rule, expected, show_cards(cards))

    def require_hands(self) -> None:
        for holder in self._layout.holders:
            if holder.repeats == "hand" and not self._recorded.repeated_cards[holder.column]:
                raise NotRecordedError(f"{holder.column}: it is blank")

    def stack_the_later_shuffles(self) -> None:
        for holder in self._layout.holders:
            if holder.repeats == "hand":
                self._stack_the_draws(holder)
            elif holder.repeats == "double":
                for number, cards in enumerate(self._recorded.repeated_cards[holder.column], 1):
                    self._stacks[double_use(number)] = cards
                    self._in_part.add(double_use(number))

    def _stack_the_draws(self, holder: Holder) -> None:
        layout, recorded = self._layout, self._recorded
        hands = recorded.repeated_cards[holder.column]
        for count in layout.ante.counts:
            due = recorded.stakes[count.column]
            if layout.holder_counted_by(count) is holder and len(hands) != due:
                expected = counted(due, f"{holder.text} {count.unit}")
                raise FaultError("card", count.rule, expected, str(len(hands)))
        kept, dealt = (
            recorded.cards[holder.keeps],
            recorded.cards[layout.choice(holder.keeps).among],
        )
        if misfit(kept, dealt):
            return  # The engine refuses that choice before it draws.
        discards = without(dealt, kept)
        for number, hand in enumerate(hands, start=1):
            drawn = without(hand, kept)
            if reason := self._why_no_draw_gives(hand, holder.size, kept, drawn, discards):
                expected = f"{show_cards(kept) or 'nothing'} and new cards in hand {number}"
                raise FaultError("card", holder.rule, expected, f"{show_cards(hand)}: {reason}")
            self._stacks[draw_use(number)] = drawn

    def _why_no_draw_gives(
        self, hand: Cards, size: int, kept: Cards, drawn: Cards, discards: Cards
    ) -> str | None:
        """The engine would refuse most of these too, but could not say so as plainly."""
        if len(hand) != size:
            return f"it has {counted(len(hand), 'card')}"
        if len(set(hand)) < size and (reason := misfit(hand, self._layout.deck)):
            return reason
        if len(kept) + len(drawn) > size:
            return f"the held {without(kept, hand)[0]} is gone"
        for card in drawn:
            if card in discards and (hand + discards).count(card) > self._layout.copies[card]:
                return f"the discarded {card} came back"
        return None


def cards_by_place(layout: Layout, recorded: RecordedRound) -> dict[int, Card]:
    """Those of the deal that have been read."""
    cards: dict[int, Card] = {}
    for holder in layout.holders:
        cards.update(zip(holder.places, recorded.cards.get(holder.column, ()), strict=False))
    return cards
