"""A balance that is wrong by exactly a wager's stake, as when that wager is not debited."""

from collections.abc import Iterator, Sequence

from certification.conform.difference import Difference
from certification.conform.journal import Journal
from certification.core.family import layout_of
from certification.core.results.explanation import Explanation
from certification.core.wording import counted
from specs.model import Spec


def wrong_debits(
    spec: Spec, differences: Sequence[Difference], journal: Journal
) -> Iterator[tuple[Explanation, list[Difference]]]:
    """Each with the differences that follow from it.

    A wager is named only if its stake is the error in every wrong balance of a move that places it.
    Of several, the one that was least often debited rightly is named, and those that tie share it.
    """
    left = [each for each in differences if each.excess_minor]
    for sign in (1, -1):
        while fitting := _fitting(left, sign):
            ranks = {x: (-len(alike), journal.debited[x]) for x, alike in fitting.items()}
            best = min(ranks, key=ranks.__getitem__)
            alike = fitting[best]
            wagers = [x for x in fitting if ranks[x] == ranks[best] and fitting[x] == alike]
            yield _explanation(spec, wagers, sign, len(alike), journal.debited[best]), alike
            left = [each for each in left if best not in each.stakes_minor]


def _fitting(differences: Sequence[Difference], sign: int) -> dict[str, list[Difference]]:
    fitting = {}
    for wager in dict.fromkeys(wager for each in differences for wager in each.stakes_minor):
        placed = [each for each in differences if wager in each.stakes_minor]
        if all(each.excess_minor == sign * each.stakes_minor[wager] for each in placed):
            fitting[wager] = placed
    return fitting


def _explanation(spec: Spec, wagers: list[str], sign: int, wrong: int, right: int) -> Explanation:
    layout = layout_of(spec)
    name = " or the ".join(layout.wager(wager).text for wager in wagers)
    says = f"The {name} is {'never debited' if sign > 0 else 'debited twice'} when it is placed."
    if right:
        # A move may also pay, so the same error could come from a stake that is returned wrongly.
        says = (
            f"The balance is sometimes {'over' if sign > 0 else 'short'} by the {name}, as if that"
            f" were {'not debited' if sign > 0 else 'debited twice'}."
        )
    support = (
        f"After {counted(wrong, 'move')} that placed it, the balance was"
        f" {'higher' if sign > 0 else 'lower'} than is due by exactly that stake. It was right"
        f" after {f'{right:,} more' if right else 'none'}."
    )
    return Explanation(
        says=says,
        support=support,
        rounds=wrong,
        changes=[],
        wager=wagers[0] if len(wagers) == 1 else "",
    )
