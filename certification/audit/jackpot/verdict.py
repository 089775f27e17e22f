"""What can be said of a meter whose rounds may overlap: wrong, right, or neither."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from certification.audit.jackpot.overlap import Misfit, Stretch, stretches_of
from certification.audit.jackpot.readings import Levels, Ordering, Readings
from certification.audit.jackpot.rounds import MeterFault
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules

_MOST_DRIFT_MICRO = 50 * MICRO_PER_MINOR
_READINGS_FOR_A_MISFIT = 150


class Overlap(NamedTuple):
    """With neither faults nor pairs, the history cannot tell."""

    faults: list[MeterFault]
    """Each with its row in the whole history."""
    pairs: int = 0
    """Of rounds, between which a meter that is right was followed."""


def judge_overlap(
    likeliest: Ordering,
    others: Iterable[Ordering],
    jackpot: MeterRules,
    money: Callable[[int], str],
) -> Overlap:
    """The ids and the times may give different orders, and either may clear the meter."""
    best = _judge(likeliest.readings, jackpot, money)
    shown = likeliest.readings.is_shown.sum()
    for other in others:
        if not best.pairs and other.is_proved and other.readings.is_shown.sum() * 2 > shown:
            overlap = _judge(other.readings, jackpot, money)
            if overlap.pairs or (best.faults and overlap is _MAY_BE_RIGHT):
                best = overlap
    return best


_MAY_BE_RIGHT = Overlap([])
"""An interleaving gives the readings, but one could give those of a wrong meter too."""


def _judge(readings: Readings, jackpot: MeterRules, money: Callable[[int], str]) -> Overlap:
    stretches = stretches_of(readings, Levels.of(readings, jackpot))
    pairs = sum(len(stretch.level) - 1 for stretch in stretches)
    as_dealt = [x for stretch in stretches for x in stretch.misfits_as_dealt()]
    as_ended = [x for stretch in stretches for x in stretch.misfits_as_ended()]
    by_player = [x for stretch in stretches for x in stretch.misfits_by_player()]
    if not as_dealt or not (as_ended or by_player):
        # The bounds on rounds as they ended are too loose to clear a history's only odd readings.
        is_in_doubt = 0 < len(as_dealt) <= 2 and any(x.lasts for x in as_dealt)
        is_right = all(map(_is_steady, stretches)) and not is_in_doubt
        return Overlap([], pairs) if is_right else _MAY_BE_RIGHT
    # Very many misfits say that the rounds are not listed in that way.
    few = 2 + pairs / _READINGS_FOR_A_MISFIT
    fewest = min(as_dealt, as_ended or as_dealt, key=len)
    proved = [x for x in fewest if x.lasts and len(fewest) <= few]
    if not proved and (len(as_dealt) > few or any(x.lasts for x in as_dealt)):
        proved = [x for x in by_player if x.lasts]
    return Overlap([_fault(readings, x, money) for x in proved])


def _is_steady(stretch: Stretch) -> bool:
    """Overlap only raises readings, so a loss that it hid would still lower the lowest."""
    drift, raised = stretch.drift()
    return drift <= min(_MOST_DRIFT_MICRO, MICRO_PER_MINOR + 4 * raised)


def _fault(readings: Readings, misfit: Misfit, money: Callable[[int], str]) -> MeterFault:
    found_minor = int(readings.meter_minor[misfit.at])
    off_minor = round(misfit.off_micro / MICRO_PER_MINOR) or (1 if misfit.off_micro > 0 else -1)
    expected = money(found_minor - off_minor)
    expected += " or more" if off_minor < 0 else " and the stakes of open rounds"
    row = int(readings.row[misfit.at])
    return MeterFault(row, "jackpot.contribution", expected, money(found_minor), off_minor)
