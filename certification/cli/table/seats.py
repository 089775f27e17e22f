"""The cards on the table: a seat for each holder, a draw's further hands, and a double."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text
from textual.containers import Horizontal, Vertical

from certification.cli.table.widgets import (
    FACE_DOWN,
    HIGHLIGHT,
    CardSlot,
    Face,
    Words,
    fitted,
    small_cards,
)
from certification.core.interface.layout import Holder, Layout
from certification.core.interface.round_view import Hand, RoundView
from certification.core.wording import harmless, in_words
from game.cards import Cards

_HANDS_ACROSS = 4
_SMALL_LABEL_WIDTH, _LARGE_LABEL_WIDTH = 22, 48


class _CardRow(Vertical):
    """A caption over some cards. A tap runs the named action with the card's place."""

    def __init__(self, name: str, count: int, action: str) -> None:
        self.caption = Words(classes="caption")
        self.slots = [
            CardSlot(f"{name}-{place}", f"{action}({place})" if action else "nothing")
            for place in range(1, count + 1)
        ]
        super().__init__(self.caption, Horizontal(*self.slots), classes="seat")


class HolderSeat(_CardRow):
    """It shows the holder's first hand, or the first that was drawn to it."""

    def __init__(self, layout: Layout, holder: Holder) -> None:
        self._holder = holder
        self._choice = next((x.column for x in layout.choices if x.among == holder.column), "")
        self._draw = next((x for x in layout.holders if x.keeps and x.keeps == self._choice), None)
        super().__init__(holder.column, holder.size, "mark" if self._choice else "")

    def hands(self, view: RoundView) -> list[Hand]:
        drawn = view.hands.get(self._draw.column) if self._draw else None
        return drawn or view.hands.get(self._holder.column) or [Hand()]

    def show(self, view: RoundView, unseen: Face | None) -> None:
        hand = self.hands(view)[0]
        marked = view.chosen.get(self._choice, hand.marked)
        for place, slot in enumerate(self.slots):
            card = hand.cards[place] if place < len(hand.cards) else unseen
            if self._draw:
                slot.show(card, "HELD" if card in marked else "", grey=hand.win_minor == 0)
            else:
                slot.show(card, "DISCARD" if card in marked else "", grey=card in marked)
        if self._draw:
            self.caption.say(_win_label(view, hand, _LARGE_LABEL_WIDTH))
        else:
            name = in_words(hand.name, short=self._holder.size < 3)
            self.caption.say(in_words(self._holder.text) + (f": {name}" if name else ""))


class DoubleSeat(_CardRow):
    """The card to beat, and then those that the player picks among."""

    def __init__(self, holder: Holder, picks: int) -> None:
        super().__init__(holder.column, 1 + picks, "pick_slot")

    def show(self, hand: Hand, caption: str) -> None:
        up_slot, *down_slots = self.slots
        up_slot.show(hand.cards[0], "TO BEAT")
        for place, slot in enumerate(down_slots, start=1):
            card = hand.cards[place] if place < len(hand.cards) else FACE_DOWN
            picked = card in hand.marked
            slot.show(card, "PICKED" if picked else str(place), picked=picked)
        self.caption.say(caption)


def further_hands(view: RoundView, hands: Sequence[Hand]) -> Table:
    """All the player's hands but the first, in small cards."""
    rows = [
        (small_cards(hand.cards, hand.win_minor == 0), _win_label(view, hand, _SMALL_LABEL_WIDTH))
        for hand in hands[1:]
    ]
    if not rows:
        rows = [(small_cards(_held_cards(view), False), Text())] * (_hands_bet(view) - 1)
    grid = Table.grid(expand=True)
    for _ in rows[:_HANDS_ACROSS]:
        grid.add_column(justify="center", ratio=1, no_wrap=True)
    for start in range(0, len(rows), _HANDS_ACROSS):
        for line in zip(*rows[start : start + _HANDS_ACROSS], strict=True):
            grid.add_row(*line)
    return grid


def _hands_bet(view: RoundView) -> int:
    for count in view.layout.ante.counts:
        if count.unit == "hand":
            # A log that fails may bet on any number of hands.
            return min(view.stakes.get(count.column, 0), count.offered[-1])
    return 1


def _held_cards(view: RoundView) -> list[Face]:
    """What each further hand shows until it is drawn."""
    player = view.layout.holders[0]
    held: Cards = sum(view.chosen.values(), ())
    faces = [card if card in held else FACE_DOWN for card in view.hand(player.column).cards]
    return faces or [FACE_DOWN] * player.size


def _win_label(view: RoundView, hand: Hand, width: int) -> Text:
    if not hand.win_minor:
        return Text()
    return Text(harmless(fitted(hand.name, view.money(hand.win_minor), width)), HIGHLIGHT)
