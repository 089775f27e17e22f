"""Cheats that suit any game. Each pays every round rightly, and deals some of them again."""

from certification.certify.selftest.bulk import Moment, Rig


def _one_player(moment: Moment) -> float:
    return 0.6 * (moment.won and moment.player == 7)


def _one_hour(moment: Moment) -> float:
    return 0.6 * (moment.won and moment.hour == 2)


def _late_change(moment: Moment) -> float:
    return 0.35 * (moment.won and moment.number >= moment.rounds - 2_000)


def _all_wins(moment: Moment) -> float:
    return 0.06 * moment.won


def _compensated(moment: Moment) -> float:
    """It takes back when it has paid well of late, and gives when it has not."""
    recent = moment.recent_return(200)
    return 0.15 * (recent > 0.95 if moment.won else recent < 0.8)


ONE_PLAYER = Rig(_one_player)
ONE_HOUR = Rig(_one_hour)
LATE_CHANGE = Rig(_late_change)
ALL_WINS = Rig(_all_wins)
COMPENSATED = Rig(_compensated)
