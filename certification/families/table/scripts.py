"""The moves that play a deal out in a chosen way, for scenarios, drills and checks."""

from collections.abc import Sequence

from game.card_source import StackedCards
from game.cards import Cards
from game.errors import RefusedError
from game.families.table.model import Check, Fold, TableState, TakeBack
from game.round import Move, Step
from game.seat import Seat
from specs.families.table.rules import Decision


def declining(decision: Decision) -> Move:
    return Fold() if decision.otherwise == "fold" else Check()


def played_out(
    seat: Seat, bet: Move, dealt: Cards, decision: str = "", tried: Sequence[Move] = ()
) -> list[Step]:
    """She bets as little as gets her to the decision, and makes those moves there.

    If all are refused she declines. Afterwards, or with no decision named, she bets all that she
    can and takes nothing back. A move that was refused has no events.
    """
    cards, waiting = StackedCards([dealt]), list(tried)
    seat, events = seat.play(bet, cards)
    steps, was_refused = [Step(bet, events)], False
    while seat.in_round:
        assert isinstance(seat.state, TableState)
        legal = list(seat.engine.legal_moves(seat.state))
        if waiting and seat.state.decision == decision:
            move = waiting.pop(0)
        elif waiting:
            move = next((each for each in legal if each != Fold()), Fold())
        else:
            move = legal[0] if was_refused or TakeBack() in legal else legal[-1]
        try:
            seat, events = seat.play(move, cards)
        except RefusedError:
            if move in legal:
                raise
            events = ()
        steps.append(Step(move, events))
        was_refused = not events
    return steps
