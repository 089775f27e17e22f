"""A recorded round of Wild Five, as moves for the engine."""

from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from certification.core.interface.recording import (
    Fault,
    FaultError,
    RecordedRound,
    RoundResult,
    only,
)
from certification.core.wording import wager_name
from certification.families.wild_five.layout import RESULTS
from game.cards import Card, show_cards
from game.families.wild_five.dealer import ends_as_strong
from game.families.wild_five.model import Fold, Play, Settled, Showdown
from game.money import Paid
from game.round import Move, Step
from specs.families.wild_five.rules import RuleId
from specs.model import Spec


class Recording:
    outcome_types: Mapping[str, pa.DataType] = {
        "result": pa.int8(),
        # What each side bet returns before the maximum payout cuts it, and Wild 7 after that.
        "wild_5_back_minor": pa.int64(),
        "wild_7_back_minor": pa.int64(),
        "wild_7_paid_minor": pa.int64(),
    }
    made_up_moves: Mapping[type[Move], str] = {}

    def __init__(self, spec: Spec) -> None:
        """No rule of the spec changes how a round is read."""

    def moves_of(self, recorded: RecordedRound) -> list[Move]:
        discard = _card_in(recorded, "discard")
        if play_minor := recorded.stakes["play"]:
            return [Play(play_minor, discard)]
        if discard := discard or _card_in(recorded, "dealer_discard"):
            raise FaultError("move", RuleId.FOLD, "no discard on a fold", str(discard))
        return [Fold()]

    def result_of(
        self, recorded: RecordedRound, steps: Sequence[Step], meter_minor: int
    ) -> RoundResult:
        settled = only(Settled, steps[-1])
        outcomes = dict.fromkeys(self.outcome_types, 0) | {"result": RESULTS.index(settled.result)}
        for each in settled.wagers:
            if each.wager in ("wild_5", "wild_7"):
                outcomes[f"{each.wager}_back_minor"] = each.returned_minor + each.cut_minor
            if each.wager == "wild_7":
                outcomes["wild_7_paid_minor"] = each.returned_minor
        return RoundResult(
            folded=settled.result == "fold",
            win_minor=only(Paid, steps[-1]).amount_minor,
            # One sum cannot show which of several wagers was paid wrongly.
            win_rule=RuleId.MAX_PAYOUT if any(x.cut_minor for x in settled.wagers) else "",
            due_by_wager=[(wager_name(x.wager), x.returned_minor) for x in settled.wagers],
            winning_wagers=[each.wager for each in settled.wagers if each.line],
            faults=list(_wrong_discard(recorded, steps[-1])),
            outcomes=outcomes,
        )


def _card_in(recorded: RecordedRound, column: str) -> Card | None:
    cards = recorded.cards.get(column, ())
    if len(cards) > 1:
        raise FaultError("move", RuleId.DISCARD, f"one {column} at most", show_cards(cards))
    return cards[0] if cards else None


def _wrong_discard(recorded: RecordedRound, step: Step) -> Iterator[Fault]:
    if isinstance(step.move, Fold) or "dealer_discard" not in recorded.cards:
        return
    showdown, dealer = only(Showdown, step), recorded.cards["dealer_cards"]
    discard = _card_in(recorded, "dealer_discard")
    if not ends_as_strong(dealer, showdown.dealer_discard, discard):
        expected = f"{showdown.dealer_discard or 'a stand'} from {show_cards(dealer)}"
        yield Fault(
            "dealer_discard", showdown.dealer_rule or "", expected, str(discard or "a stand")
        )
