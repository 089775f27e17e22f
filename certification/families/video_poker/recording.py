"""A recorded round of video poker, as moves for the engine."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import pyarrow as pa

from certification.core.interface.recording import RecordedRound, RoundResult, only
from game.families.video_poker import jackpot
from game.families.video_poker.model import Double, DoubleDecided, Draw, Drawn, Pick
from game.families.video_poker.rules_applied import rule_of_double
from game.money import JackpotAwarded
from game.round import Move, Step
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec


class Recording:
    outcome_types: Mapping[str, pa.DataType] = {
        "win_minor": pa.int64(),
        # The meter at the draw, which is its floor where it is not recorded.
        "meter_minor": pa.int64(),
        # The win that each double put at stake.
        "at_stake_minor": pa.large_list(pa.int64()),
    }
    made_up_moves: Mapping[type[Move], str] = {Pick: "pick a card"}

    def __init__(self, spec: Spec) -> None:
        self._rules = VideoPokerRules.of(spec)

    def moves_of(self, recorded: RecordedRound) -> list[Move]:
        """The card that was picked is laid first among those that lie face down."""
        doubles = [Double(), Pick(1)] * len(recorded.repeated_cards["doubles"])
        return [Draw(recorded.cards["held"]), *doubles]

    def result_of(
        self, recorded: RecordedRound, steps: Sequence[Step], meter_minor: int
    ) -> RoundResult:
        draw, rules = steps[1], self._rules
        wins_minor = [only(Drawn, draw).win_minor]
        wins_minor += [only(DoubleDecided, x).win_minor for x in steps if isinstance(x.move, Pick)]
        result = RoundResult(
            win_minor=wins_minor[0],
            win_rule="pay.times_price",
            outcomes={
                "win_minor": wins_minor[0],
                "meter_minor": meter_minor,
                "at_stake_minor": wins_minor[:-1],
            },
        )
        doubles = [rule_of_double(*pair) for pair in recorded.repeated_cards["doubles"]]
        # Only a win that is recorded, and right, shows that the fault came after it.
        if doubles and recorded.win_minor is None:
            result.win_rule = ""
        elif doubles:
            result.double_rule = "double.tie" if "double.tie" in doubles else doubles[-1]
        if rules.jackpot and any(isinstance(event, JackpotAwarded) for event in draw.events):
            price_minor, coins, hands = (recorded.stakes[x] for x in ("price", "coins", "hands"))
            share = jackpot.share(rules, rules.jackpot, price_minor * coins, hands)
            result.win_rule, result.meter_share = "jackpot.share", Fraction(*share)
        return result
