"""The verdict on a meter whose rounds overlap, from the lasting moves of its gap's level."""

from collections import Counter
from dataclasses import replace

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.faults import MeterFault
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import (
    Levels,
    is_level,
    is_mended_by_sorting,
    levels_at_every_scale,
)
from certification.audit.jackpot.moves import Move, greatest_moves
from certification.audit.jackpot.rounds import Money, Outcome, Verdict
from certification.audit.jackpot.strays import Strays
from certification.audit.jackpot.swings import Swings
from certification.audit.jackpot.thresholds import (
    ALIKE,
    EDGES_IN_A_HISTORY,
    FEWEST_BLOCKS,
    PLACES_OUT_OF_ORDER,
)
from specs.meter import MeterRules


def judge_by_level(gap: Gap, money: Money, whole: Swings) -> Verdict:
    """For a window, `whole` is what the gap does in all of the history."""
    scales, allowance = list(levels_at_every_scale(gap)), Allowance(gap)
    # Two meters that are taken for one put readings further out of order than overlap can.
    disorder = scales[0].disorder if scales else np.median(np.append(np.abs(gap.steps), 0))
    if disorder > max(allowance.open_stakes, PLACES_OUT_OF_ORDER * gap.mean_stake):
        return Verdict(Outcome.DISORDERED)
    if not scales:
        return Verdict(Outcome.TOO_SHORT)

    moves = [move for levels in scales for move in greatest_moves(gap, levels, whole)]
    strays = Strays(gap, allowance, whole)
    swings = Swings(strays=strays.own_count)
    for move in moves:
        swings.add_move(move.direction, move.levels.size, move.step, move.is_clear)
    return replace(_weighed(gap, scales, moves, strays, allowance, money), swings=swings)


def _weighed(
    gap: Gap,
    scales: list[Levels],
    moves: list[Move],
    strays: Strays,
    allowance: Allowance,
    money: Money,
) -> Verdict:
    finest = scales[0]
    checked = Counter({"jackpot.contribution": finest.own_pairs})
    for move in sorted(moves, key=lambda move: not move.is_sudden):
        if _is_proved(move, allowance, finest):
            return Verdict(Outcome.WRONG, checked, *_blame(move, finest, money))
    if stray := strays.proved():
        return Verdict(Outcome.WRONG, checked, [_fault(gap, *stray, money)])

    if min(levels.excess for levels in scales) > allowance.open_stakes:
        has_other_stakes = gap.steps.sum() > 0 and not gap.readings.is_whole
        return Verdict(Outcome.DISORDERED if has_other_stakes else Outcome.UNSURE)
    if doubt := max((move.lasting for move in moves if _is_in_doubt(move)), default=0):
        is_mended = is_mended_by_sorting(gap, doubt / ALIKE)
        return Verdict(Outcome.DISORDERED if is_mended else Outcome.SUSPECT)
    if strays.raise_a_doubt(finest):
        return Verdict(Outcome.SUSPECT)

    # An error can hide in the first block or the last, so large blocks are a last resort.
    fine = [each for each in scales if each.edge * EDGES_IN_A_HISTORY <= len(gap.gap)] or [finest]
    unseen, edge = min((_unseen(levels, moves), levels.edge) for levels in fine)
    if unseen > gap.added.sum() or edge * FEWEST_BLOCKS > len(gap.gap):
        return Verdict(Outcome.TOO_SHORT)
    return Verdict(Outcome.RIGHT, checked, unseen=unseen, edge=edge)


def _is_proved(move: Move, allowance: Allowance, finest: Levels) -> bool:
    gap = move.gap
    if not move.is_one_way or (move.is_sudden and (not move.is_clear or move.fewest_blocks == 1)):
        return False
    if not move.runs_backwards and move.lasting <= allowance.open_stakes:
        return False
    if move.runs_backwards and move.may_be_a_late_end:
        return False
    # The level must have been seen, on each side, for longer than rounds usually stay open.
    rounds_seen = min(move.place, len(gap.gap) - move.place)
    if rounds_seen < allowance.most_open / (2 if move.is_sudden else 1):
        return False
    least, most = allowance.for_a_move(move, finest)
    if move.lasting <= least or is_mended_by_sorting(gap, move.lasting / ALIKE):
        return False
    # Abandoned rounds never pile up so steadily that another rate would level the gap.
    return move.lasting > most or is_level(Gap(gap.readings, _rules_with_the_slope(gap, finest)))


def _is_in_doubt(move: Move) -> bool:
    return move.is_clear or (move.is_beyond_the_waver and move.runs_backwards)


def _unseen(levels: Levels, moves: list[Move]) -> float:
    """The range of the levels, drawn out to the history's ends, and what the noise could hide."""
    noise = max(move.noise for move in moves if move.levels is levels)
    return float(np.ptp(levels.level) * (1 + 2 * levels.edge / levels.rounds) + noise)


def _blame(move: Move, finest: Levels, money: Money) -> tuple[list[MeterFault], list[MeterRules]]:
    """With any other rules that would level the gap."""

    def fits(rules: MeterRules) -> bool:
        return is_level(Gap(move.gap.readings, rules))

    fault = _fault(move.gap, move.place, move.step, money)
    lower, sloped, higher = (_rules_with_the_slope(move.gap, finest, more) for more in (-1, 0, 1))
    if not move.runs_backwards and sloped != move.gap.rules and fits(sloped):
        # A rate is named only if the readings tell it from its neighbours.
        return [fault], [] if any(map(fits, {lower, higher} - {sloped})) else [sloped]
    if move.award is None:
        return [fault], []
    winner, expected = int(move.gap.readings.row[move.award]), f"{fault.expected} afterwards"
    fault = fault._replace(row=winner, rule="jackpot.reset", expected=expected)
    return [fault], list(filter(fits, move.gap.other_resets))


def _fault(gap: Gap, place: int, error: float, money: Money) -> MeterFault:
    found_minor, error_minor = int(gap.readings.reading_minor[place]), round(error / PENNY)
    expected = f"about {money(found_minor - error_minor)}"
    row = int(gap.readings.row[place])
    return MeterFault(row, "jackpot.contribution", expected, money(found_minor), error_minor)


def _rules_with_the_slope(gap: Gap, levels: Levels, more: int = 0) -> MeterRules:
    """A basis point of a minor unit is one micro unit, so the slope is in basis points."""
    staked_minor = gap.kept_minor_so_far[levels.start + levels.size // 2]
    centred = staked_minor - staked_minor.mean()
    return gap.rules_with_more(centred @ levels.level / max(1, centred @ centred) + more)
