"""Video poker's jackpot: the share of the meter that a bet wins, and its split among hands."""

from game.meter import award_of_share
from game.money import JackpotAwarded
from specs.families.video_poker.rules import JackpotRules, VideoPokerRules


def share(
    rules: VideoPokerRules, jackpot: JackpotRules, hand_stake_minor: int, hands: int
) -> tuple[int, int]:
    """jackpot.share: this bet, and the one that wins the whole meter."""
    if jackpot.share == "total_stake":
        return hand_stake_minor * hands, rules.top_stake_minor * rules.hands_max
    return hand_stake_minor, rules.top_stake_minor


def award(
    rules: VideoPokerRules,
    jackpot: JackpotRules,
    meter_micro: int,
    hand_stake_minor: int,
    hands: int,
) -> JackpotAwarded:
    bet, full_bet = share(rules, jackpot, hand_stake_minor, hands)
    return award_of_share(jackpot, meter_micro, bet, full_bet)


def split(award_minor: int, winners: int) -> list[int]:
    # jackpot.split: odd pence go to the earliest hands.
    each, odd = divmod(award_minor, winners)
    return [each + 1] * odd + [each] * (winners - odd)
