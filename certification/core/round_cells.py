"""A round as the cells of a hand history, under the columns that its layout names."""

from collections.abc import Iterable

from certification.core.interface.layout import Holder, Layout
from certification.core.interface.round_view import Hand
from certification.core.viewing import view_of
from game.cards import show_cards
from game.round import Step
from specs.model import Spec


def cells_of(spec: Spec, steps: Iterable[Step], layout: Layout | None = None) -> dict[str, str]:
    """As much of a row as a round's moves and events give."""
    view, in_units = view_of(spec, steps, layout), spec.currency.to_units
    cells = {}
    for wager in view.layout.wagers:
        if wager.column:
            cells[wager.column] = str(in_units(view.stake_on(wager)))
        for count in wager.counts:
            cells[count.column] = str(view.stakes.get(count.column, 0))
    for holder in view.layout.holders:
        cells[holder.column] = _cards_of(holder, view.hands.get(holder.column, []))
    for choice in view.layout.choices:
        cells[choice.column] = show_cards(view.chosen.get(choice.column, ()))
    for column, value in view.recorded.items():
        cells[column] = str(in_units(value)) if isinstance(value, int) else show_cards(value)
    if view.paid:
        cells["paid"] = str(in_units(view.paid.amount_minor))
    return cells


def _cards_of(holder: Holder, hands: list[Hand]) -> str:
    if holder.repeats == "double":
        return "|".join([f"{hand.cards[0]}>{hand.marked[0]}" for hand in hands if hand.marked])
    return "|".join([show_cards(hand.cards) for hand in hands])
