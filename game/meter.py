"""A jackpot's meter: what a stake adds to it, and what a win takes from it."""

from game.money import MICRO_PER_MINOR, Contributed, JackpotAwarded
from specs.meter import MeterRules

BASIS_POINTS = 10_000


def contribution(meter: MeterRules, stake_minor: int) -> Contributed:
    # jackpot.contribution
    stake_micro = stake_minor * MICRO_PER_MINOR
    return Contributed(stake_micro * meter.contribution_basis_points // BASIS_POINTS)


def award_of_share(meter: MeterRules, meter_micro: int, part: int, whole: int) -> JackpotAwarded:
    """The meter is rounded down to a minor unit, and then so is the share of it."""
    award_minor = meter_micro // MICRO_PER_MINOR * part // whole
    return JackpotAwarded(award_minor, meter_micro, meter_after(meter, meter_micro, award_minor))


def meter_after(meter: MeterRules, meter_micro: int, award_minor: int) -> int:
    # jackpot.reset
    floor_micro = meter.floor_minor * MICRO_PER_MINOR
    left_micro = meter_micro - award_minor * MICRO_PER_MINOR
    return floor_micro if meter.reset == "to_floor" else max(floor_micro, left_micro)
