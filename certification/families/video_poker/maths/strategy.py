"""The best hold of every deal, found in whole numbers.

Fixed pays add up over hands, but a shared jackpot is won once however many hands hit it. So a
hold is worth its fixed value times the hands, plus the award times the chance of any hit. Only
the best hold on fixed pays and the few holds that can hit need to be compared that way.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints
from certification.families.video_poker.maths.holds import CARDS_HELD, HOLD_ALL, HOLDS, Deals, Parts
from rng.compiled import compiled

_LANES = 32  # deals worked on side by side, which the compiler turns into SIMD
_SIZES = 6


class _Shots(NamedTuple):
    """The holds that can hit the jackpot, deal by deal."""

    first_of_deal: Ints
    holds: NDArray[np.uint8]
    kinds: NDArray[np.uint32]
    """The draws that hit and the cards held, as one small number. Kind 0 cannot hit."""


class BestHolds(NamedTuple):
    """One hold for each deal."""

    holds: Ints
    fixed: Ints
    """Its fixed pays, summed over `Deals.draws` draws."""
    kinds: Ints


@dataclass(frozen=True, eq=False)
class Strategy:
    """A merit is a hold's fixed pays over all draws, then its size in 3 bits and its mask in 5."""

    deals: Deals
    shots: _Shots
    chance_of_kind: dict[int, Fraction]
    """One hand's chance of the jackpot."""
    best_merits: Ints
    shot_merits: Ints

    def best(self, hands: int, award: Fraction) -> BestHolds:
        """Of equally good holds it takes the one with more cards, then the higher cards."""
        worth = {
            kind: divmod(award * any_hit(chance, hands) * self.deals.draws, 1)
            for kind, chance in self.chance_of_kind.items()
        }
        # The part below one can only break ties, so its rank is all that the comparison needs.
        parts = sorted({part for _, part in worth.values()})
        whole, rank = np.zeros((2, max(worth) + 1), dtype=np.int64)
        for kind, (units, part) in worth.items():
            whole[kind], rank[kind] = units, parts.index(part)
        return BestHolds(
            *_choose(self.shots, self.best_merits, self.shot_merits, hands, whole, rank)
        )


def any_hit(chance: Fraction, hands: int) -> Fraction:
    return 1 - (1 - chance) ** hands


@lru_cache(maxsize=4)
def strategy_for(
    deals: Deals, pays: tuple[int, ...], jackpot_line: int | None, min_hold: int
) -> Strategy:
    shots, chances = _shots(deals, jackpot_line, min_hold)
    row_values = deals.containing @ np.array([*pays, 0])
    merits = _merits(deals.parts, row_values, deals.scale, min_hold, shots)
    return Strategy(deals, shots, chances, *merits)


@lru_cache(maxsize=4)
def _shots(
    deals: Deals, jackpot_line: int | None, min_hold: int
) -> tuple[_Shots, dict[int, Fraction]]:
    row_hits = deals.containing @ (np.arange(deals.containing.shape[1]) == jackpot_line)
    shots = _Shots(*_find_shots(deals.parts, row_hits, min_hold))
    chances = {
        kind: Fraction(kind // _SIZES * int(deals.scale[kind % _SIZES]), deals.draws)
        for kind in [0, *np.flatnonzero(np.bincount(shots.kinds)).tolist()]
    }
    return shots, chances


@compiled
def _sum_over_draws(parts: Parts, row_values: Ints, sums: Ints) -> None:
    """Fill `sums`, by hold and lane, from sums over the hands that contain each hold."""
    for lane in range(len(parts)):
        for hold in range(HOLDS):
            sums[hold * _LANES + lane] = row_values[parts[lane, hold]]
    for position in range(5):  # take away the hands that also contain this discard
        span = _LANES << position
        for start in range(0, HOLDS * _LANES, 2 * span):
            _subtract(sums[start : start + span], sums[start + span : start + 2 * span])


@compiled
def _subtract(left: Ints, right: Ints) -> None:
    for index in range(len(left)):
        left[index] -= right[index]


@compiled
def _find_shots(
    parts: Parts, row_hits: Ints, min_hold: int
) -> tuple[Ints, NDArray[np.uint8], NDArray[np.uint32]]:
    first_of_deal = np.zeros(len(parts) + 1, dtype=np.int64)
    holds = np.empty(len(parts) * HOLDS, dtype=np.uint8)
    kinds = np.empty(len(holds), dtype=np.uint32)
    sums = np.zeros(HOLDS * _LANES, dtype=np.int64)
    size = 0
    for deal in range(len(parts)):
        if deal % _LANES == 0:
            _sum_over_draws(parts[deal : deal + _LANES], row_hits, sums)
        for hold in range(min_hold, HOLDS):
            hits = sums[hold * _LANES + deal % _LANES]
            if hits:
                holds[size], kinds[size] = hold, hits * _SIZES + CARDS_HELD[hold]
                size += 1
        first_of_deal[deal + 1] = size
    return first_of_deal, holds[:size], kinds[:size]


@compiled
def _merits(
    parts: Parts, row_values: Ints, scale: Ints, min_hold: int, shots: _Shots
) -> tuple[Ints, Ints]:
    best_merits = np.zeros(len(parts) + _LANES, dtype=np.int64)
    shot_merits = np.empty(len(shots.holds), dtype=np.int64)
    sums = np.zeros(HOLDS * _LANES, dtype=np.int64)
    for start in range(0, len(parts), _LANES):
        _sum_over_draws(parts[start : start + _LANES], row_values, sums)
        best = best_merits[start : start + _LANES]
        for hold in range(min_hold, HOLDS):
            times, label = scale[CARDS_HELD[hold]] << 8, CARDS_HELD[hold] << 5 | hold
            row = sums[hold * _LANES : (hold + 1) * _LANES]
            for lane in range(_LANES):
                row[lane] = row[lane] * times + label
                best[lane] = max(best[lane], row[lane])
        for deal in range(start, min(start + _LANES, len(parts))):
            for shot in range(shots.first_of_deal[deal], shots.first_of_deal[deal + 1]):
                shot_merits[shot] = sums[shots.holds[shot] * _LANES + deal - start]
    return best_merits[: len(parts)], shot_merits


@compiled
def _choose(
    shots: _Shots, best_merits: Ints, shot_merits: Ints, hands: int, whole: Ints, rank: Ints
) -> tuple[Ints, Ints, Ints]:
    holds, fixed = np.empty_like(best_merits), np.empty_like(best_merits)
    kinds = np.zeros_like(best_merits)
    for deal, merit in enumerate(best_merits):
        best_value, best_tie = hands * (merit >> 8), merit & 0xFF
        for shot in range(shots.first_of_deal[deal], shots.first_of_deal[deal + 1]):
            kind = shots.kinds[shot]
            value = hands * (shot_merits[shot] >> 8) + whole[kind]
            tie = rank[kind] << 8 | shot_merits[shot] & 0xFF
            if value > best_value or (value == best_value and tie >= best_tie):
                merit, best_value, best_tie, kinds[deal] = shot_merits[shot], value, tie, kind
        holds[deal], fixed[deal] = merit & HOLD_ALL, merit >> 8
    return holds, fixed, kinds
