"""Differences that their own trial does not show again, and those that no part has reported.

Each was seen, so each is a failure. What is left to find is how to make it recur.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from certification.conform.adapter import AdapterError
from certification.conform.causes import PartFindings
from certification.conform.debits import wrong_debits
from certification.conform.difference import Difference
from certification.conform.ladder import grouped
from certification.conform.reference_game import FAULTS
from certification.conform.scenarios import as_playable
from certification.conform.shrinking import shown_again
from certification.conform.supplier_game import SupplierGame
from certification.conform.trial import tried
from certification.core.progress import Progress
from certification.core.wording import counted
from specs.errors import InputError
from specs.settings import in_currency

_MOST_SHRUNK = 3
_MOST_TRIED_ALONE = 12
_CANNOT_REPLAY = AdapterError, InputError


def follow_up(
    game: SupplierGame, parts: Mapping[str, PartFindings], progress: Progress
) -> tuple[PartFindings, set[int]]:
    """Their findings, and their numbers. The parts give up what the findings stand for."""
    seen, outcome = list(game.journal.differences), PartFindings(game.spec, "sequence")
    if not seen:
        return outcome, set()
    progress("Playing the disagreements again", 0, 1)
    if "stack" in game.can:
        for part, number in _not_recurring(game, list(parts.values())):
            part.withdraw(number)
    else:
        outcome.leaves_out(
            "Whether the disagreements need earlier rounds: without stack, they cannot be played"
            " again. The transcript has all that came before them."
        )
    unsteady = {x.kind for each in parts.values() for x in each.unsteady}
    standing = [x for each in parts.values() for ground in each.grounds for x in ground.alike]
    numbers, kinds = {x.number for x in standing}, {x.kind for x in standing} - unsteady
    left = [x for x in seen if x.number not in numbers and x.kind not in kinds]
    for place, alike in enumerate(grouped(left, lambda each: each.error).values()):
        _report(game, outcome, alike, may_replay=place < _MOST_SHRUNK)
    return outcome, {each.number for each in left}


def _not_recurring(
    game: SupplierGame, parts: Sequence[PartFindings]
) -> list[tuple[PartFindings, int]]:
    """Each with the number of its difference.

    Most faults need no past, and one new start shows them all. If it does not, a scenario may also
    have shown its fault only because of those before it, so each has a start of its own.
    """
    shown = [(part, ground.simplest) for part in parts for ground in part.grounds]
    # What goes wrong at an interruption or a void itself is a fault of the recovery, however rare.
    shown = [(part, x) for part, x in shown if x.steps[-1]["move"] not in FAULTS]
    if not shown:
        return []
    lost = []
    with suppress(*_CANNOT_REPLAY):  # What was seen stands as the parts told it.
        game.restart()
        if all(_recurs(game, difference) for _, difference in shown):
            return []
        lost_kinds = set()
        for place, (part, difference) in enumerate(shown):
            if place < _MOST_TRIED_ALONE or difference.kind not in lost_kinds:
                game.restart()
                # Twice, since a fault that strikes at random may do so once by luck.
                if _recurs(game, difference) and _recurs(game, difference):
                    continue
            lost.append((part, difference.number))
            lost_kinds.add(difference.kind)
    return lost


def _recurs(game: SupplierGame, difference: Difference) -> bool:
    game = game.playing(in_currency(game.spec, difference.currency))
    again = tried(game, as_playable(game, difference.steps))
    return bool(again and again.kind == difference.kind)


def _report(
    game: SupplierGame, outcome: PartFindings, alike: list[Difference], may_replay: bool
) -> None:
    first, again = alike[0], None
    why = "It was not played again, since other faults were."
    if "stack" not in game.can:
        why = "It cannot be played again without stack."
    elif may_replay:
        why = "The first does not recur steadily, alone or after the rounds that came before it."
        try:
            again = shown_again(game.playing(in_currency(game.spec, first.currency)), first)
        except _CANNOT_REPLAY:
            why = "It could not be played again, since the adapter failed."

    cause = f"The game departs from the spec in {counted(len(alike), 'trial')}"
    if again and again.rounds_opened > 1:
        cause += (
            ". The first needs earlier rounds: on a game that has just started, it does not recur"
            f" alone, but does in the last of {again.rounds_opened:,} rounds"
        )
    elif not again:
        cause += f". {why.removesuffix('.')}"
    for told, _ in wrong_debits(game.spec, alike, game.journal):
        cause = f"{told.says} {cause}"
    # The steps of a difference on the game's own cards go back only to the start of its round.
    as_seen = next((x for _, x in game.played if x and x.number == first.number), first)
    outcome.add(cause, again or as_seen, alike, restarts=bool(again), recurs=bool(again))
