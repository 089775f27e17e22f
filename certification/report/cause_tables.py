"""The rounds that show each cause, for the terminal and the report."""

from collections.abc import Iterator, Sequence

from certification.core.results.explanation import Explanation
from certification.report.table import Table

_HEADERS = ("Round", "Cards", "Staked", "Due under the rules", "Found")


def explanation_tables(explanations: Sequence[Explanation]) -> Iterator[Table]:
    for each in explanations:
        yield Table(f"{label_of(each)}: {each.says}", _HEADERS, _rows(each), _note(each))


def rounds_table(explanation: Explanation) -> Table:
    """For a page, where a title is too large for the sentence that tells the cause."""
    return Table("The rounds that show it", _HEADERS, _rows(explanation), _note(explanation))


def in_a_paragraph(explanation: Explanation) -> str:
    return f"{label_of(explanation)}: {explanation.says} {_note(explanation)}"


def label_of(explanation: Explanation) -> str:
    if explanation.to_confirm:
        return "A question for the mapping"
    if explanation.to_obtain:
        return "A question for the export"
    if explanation.is_partial:
        return "A change that fits in part"
    return "The likeliest cause" if explanation.larger else "The cause"


def _rows(explanation: Explanation) -> list[list[str]]:
    return [[x.place, x.cards, x.stakes, x.due, x.found] for x in explanation.shown]


def _note(explanation: Explanation) -> str:
    if not explanation.larger:
        return explanation.support
    return f"{explanation.support.removesuffix('.')}: {' Or: '.join(explanation.larger)}"
