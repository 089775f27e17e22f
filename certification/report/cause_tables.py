"""What explains the wrong rounds of a history, for the terminal and the report."""

from collections.abc import Iterator, Sequence

from certification.core.results.explanation import Explanation
from certification.report.table import Table


def explanation_tables(explanations: Sequence[Explanation]) -> Iterator[Table]:
    for each in explanations:
        rows = [[x.place, x.cards, x.stakes, x.due, x.paid] for x in each.shown]
        yield Table(each.says, ("Round", "Cards", "Staked", "Due", "Paid"), rows)
