"""The rounds that show each cause, for the terminal and the report."""

from collections.abc import Iterator, Sequence

from certification.core.results.explanation import Explanation
from certification.report.blocks import Block, Heading, Text
from certification.report.table import Table

_HEADERS = ("Round", "Cards", "Staked", "Due under the rules", "Found")


def explanation_tables(explanations: Sequence[Explanation]) -> Iterator[Table]:
    for each in explanations:
        yield Table(f"{_label(each)}: {each.says}", _HEADERS, _rows(each), _note(each))


def explanation_blocks(explanation: Explanation) -> Iterator[Block]:
    """On a page, where a title is too large for sentences."""
    yield Heading(_label(explanation), is_chapter=False)
    yield Text(explanation.says)
    yield Table("", _HEADERS, _rows(explanation), _note(explanation))


def _label(explanation: Explanation) -> str:
    return "A question for the mapping" if explanation.to_confirm else "The cause"


def _rows(explanation: Explanation) -> list[list[str]]:
    return [[x.place, x.cards, x.stakes, x.due, x.found] for x in explanation.shown]


def _note(explanation: Explanation) -> str:
    if not explanation.larger:
        return explanation.support
    return f"{explanation.support} A larger change would fit too: {' Or: '.join(explanation.larger)}"
