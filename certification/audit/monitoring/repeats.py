"""Rows that may repeat others. A round that was counted twice would double its own luck."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import compress

from certification.audit.monitoring.periods import is_within
from certification.audit.monitoring.sums import grouped
from certification.audit.monitoring.totals import Total, Totals
from certification.core.account import Place
from certification.ingest.mapping import Mapping

_EACH_ROUND_ONCE = "Give totals that count each round once, by periods of one kind."


def count_each_round_once(totals: Totals, mapping: Mapping) -> None:
    totals.pass_over(_copies(totals.rows), "figures that another row gives")
    if mapping.same_period != "add":
        _settle_rivals(totals, mapping)
    if len({row.period.has_a_year for row in totals.rows}) > 1:
        undated = [row for row in totals.rows if not row.period.has_a_year]
        cause = "Some periods have no year, and so may be among those that have one."
        totals.leave_unjudged(undated, cause, "Write every period with its year.")
    for group in grouped(totals.rows, lambda x: (x.currency, x.wager)):
        sums, at_odds = _overlaps(group)
        totals.pass_over(sums, "totals that add up")
        cause = "The totals give a period and parts of it, which do not add up to it."
        totals.leave_unjudged(at_odds, cause, _EACH_ROUND_ONCE)


def _copies(rows: Sequence[Total]) -> list[Total]:
    table_of: dict[Hashable, int] = {}
    copies = []
    for row in rows:
        key = row._replace(place=Place("", 0), table=0, site="")
        if key in table_of and (table_of[key] != row.table or not row.may_tie):
            copies.append(row)
        else:
            table_of[key] = row.table
    return copies


def _settle_rivals(totals: Totals, mapping: Mapping) -> None:
    """Only the user can say whether a second account of a period corrects the first."""
    earlier: list[Total] = []
    latest: list[Total] = []
    for *others, last in _rival_accounts(totals.rows):
        earlier += (row for rows in others for row in rows)
        latest += last
    if mapping.same_period == "replace":
        totals.pass_over(earlier, "figures that later ones replace, as the mapping file says")
    elif earlier:
        cause = f"Different totals are given for one period, such as {earlier[0].period.label}."
        remedy = (
            f'{mapping.asking_for("same_period")}: "add" if they are of different rounds, as'
            ' of two sites, or "replace" if the later corrects the earlier.'
        )
        totals.leave_unjudged(list({id(x): x for x in earlier + latest}.values()), cause, remedy)


def _rival_accounts(rows: list[Total]) -> Iterator[list[list[Total]]]:
    """For each period and bet that is given more than once: the rows of each account, in order."""
    for group in grouped(rows, lambda x: (x.currency, x.period, x.wager)):
        for alike in _by_bet(group):
            if len(tables := grouped(alike, lambda x: x.table)) > 1:
                yield tables
        for same in grouped(group, lambda x: (x.table, x.split, x.site)):
            if same[1:]:
                yield [[row] for row in same]


def _by_bet(rows: list[Total]) -> list[list[Total]]:
    """Rows are of different rounds only if they differ in something that all of them give."""

    def labels(row: Total) -> tuple[int | str | None, ...]:
        return (*row.split, row.site)

    is_given = [all(values) for values in zip(*map(labels, rows), strict=True)]
    return grouped(rows, lambda row: tuple(compress(labels(row), is_given)))


def _overlaps(rows: list[Total]) -> tuple[list[Total], list[Total]]:
    """The rows of periods whose parts add up to them, and elsewhere the side with less staked."""
    standing = {group[0].period: group for group in grouped(rows, lambda x: x.period)}
    shortest = min(period.length for period in standing)
    wholes = [period for period in standing if period.length > shortest]
    sums, at_odds = [], []
    for whole in sorted(wholes, key=lambda period: period.length):
        within = [period for period in standing if is_within(period, whole)]
        if not (parts := [row for period in within for row in standing[period]]):
            continue
        if _add_up_alike(standing[whole], parts):
            sums += standing.pop(whole)
        elif _staked_minor(standing[whole]) <= _staked_minor(parts):
            at_odds += standing.pop(whole)
        else:
            at_odds += parts
            for period in within:
                del standing[period]
    return sums, at_odds


def _staked_minor(rows: Sequence[Total]) -> int:
    return sum(row.staked_minor for row in rows)


def _add_up_alike(some: Sequence[Total], others: Sequence[Total]) -> bool:
    """Each row may have been rounded to whole units of its currency."""
    rounding = (len(some) + len(others)) * some[0].currency.minor_per_unit
    paid = sum(row.paid_minor for row in some) - sum(row.paid_minor for row in others)
    return max(abs(_staked_minor(some) - _staked_minor(others)), abs(paid)) < rounding
