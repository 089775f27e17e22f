"""Whether a change that some rounds belie holds in one plain part of a history.

That is a stretch of it, a range of stakes, or some players. No round in the part may belie it.
"""

from collections.abc import Iterator
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from certification.audit.causes.tally import Effect
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.family import layout_of
from certification.core.interface.rounds import STAKE, UNNAMED, Integers
from certification.core.spool import Spool
from certification.core.wording import cut, listed, on_one_line
from specs.model import Spec

_MOST_CHANCE = 0.05
"""That rounds which belie a change at random would all fall outside such a part."""
_PLAYERS_TOLD = 5


class _Part(NamedTuple):
    log_ways: float
    """Of how many parts of this sort there are, since any of them would have been told."""
    others: str
    """Where the rounds that belie the change are, in words that follow "all of them"."""


def reach_of(effect: Effect, spec: Spec, rounds: Spool) -> str:
    """Where the rounds that belie a change are. It is blank if nothing sets them apart."""
    mended, broken = effect.mended_places, effect.broken_places
    if effect.mended_later or effect.broken_later or not (len(mended) and len(broken)):
        return ""
    log_splits = _log_choices(len(mended) + len(broken), len(mended))
    for part in _parts(mended, broken, spec, rounds):
        if part.log_ways - log_splits <= log(_MOST_CHANCE):
            return part.others
    return ""


def _parts(mended: Integers, broken: Integers, spec: Spec, rounds: Spool) -> Iterator[_Part]:
    if broken[-1] < mended[0]:
        yield _Part(log(2), "earlier in the history")
    elif mended[-1] < broken[0]:
        yield _Part(log(2), "later in the history")
    elif _are_outside(broken, mended):
        yield _Part(log(len(broken) + 1), "before or after those in the history")

    layout = layout_of(spec)
    columns = ["player", "currency", *(STAKE + x for x in layout.stake_columns)]
    both = [_at(places, rounds.only("place", *columns)) for places in (mended, broken)]
    if all((each.currency.codes == UNNAMED).all() for each in both):
        wrong, right = (
            layout.stakes_by_wager({x: each.stakes(x) for x in layout.stake_columns})
            for each in both
        )
        for wager, stakes_minor in wrong.items():
            if _are_outside(right[wager], stakes_minor):
                ends = dict.fromkeys([int(stakes_minor.min()), int(stakes_minor.max())])
                stakes = " to ".join(map(spec.currency.format, ends))
                on = f" on {layout.wager(wager).text}" if len(wrong) > 1 else ""
                ways = len(wrong) * len(np.unique(right[wager])) + len(wrong)
                yield _Part(log(ways), f"at stakes{on} other than {stakes}")

    wronged, others = (set(each.batch["player"].to_pylist()) for each in both)
    if all(wronged) and not wronged & others:
        fewer, players = min(len(wronged), len(others)), len(wronged | others)
        names = listed([on_one_line(cut(x, 40)) for x in sorted(wronged)], most=_PLAYERS_TOLD)
        yield _Part(log(2 * fewer) + _log_choices(players, fewer), f"of players other than {names}")


def _are_outside(values: Integers, span: Integers) -> bool:
    return not ((values >= span.min()) & (values <= span.max())).any()


def _at(places: Integers, rounds: Spool) -> AuditedRounds:
    parts = []
    for block in map(AuditedRounds, rounds.blocks()):
        parts.append(block[np.isin(block.place, places)])
        if len(block) and block.place[-1] >= places[-1]:
            break
    return AuditedRounds.joined(parts)


def _log_choices(among: int, chosen: int) -> float:
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)
