"""A supplier audit as tables and sentences, for the terminal and the report."""

from collections.abc import Collection, Iterator

from certification.core.results.audit import AuditSummary
from certification.core.vocabulary import Vocabulary
from certification.core.wording import counted, listed, on_one_line
from certification.report.table import Badge, Cell, Number, Table, in_units


def returns_table(audit: AuditSummary) -> Table:
    rows: list[list[Cell]] = [
        [
            each.group,
            Number(each.rounds),
            in_units(each.staked_minor, audit.spec.currency),
            *(Number(x, 2, "percent") for x in (each.rtp, each.expected_rtp, *each.band)),
            Badge(each.verdict),
        ]
        for each in audit.returns
    ]
    headers = ("Rounds of", "Count", "Staked", "Return", "Expected", "Band from", "to", "Verdict")
    note = (
        "Expected is what the hands as dealt were worth, played as they were. Each band is at 99%"
        " by itself, while the verdicts allow for how many tests there are."
    )
    return Table("The return, by stake and by period", headers, rows, note)


def relied_on(audit: AuditSummary, words: Vocabulary) -> Iterator[str]:
    for kind, values in (("Assumed values", audit.assumed), ("Readings", audit.readings)):
        if values:
            settings = (f"{words.name(x)}: {words.value(x, y)}." for x, y in values.items())
            yield f"{kind} relied on. {' '.join(settings)}"


def coverage_table(audit: AuditSummary) -> Table:
    rules, lines = audit.coverage.rules, audit.coverage.pay_lines
    groups: dict[str, Collection[str]] = {
        "Rules exercised": rules.exercised,
        "Rules not exercised": rules.not_exercised,
        "Rules not tracked": rules.not_tracked,
        "Pay lines exercised": lines.exercised,
        "Pay lines not exercised": lines.not_exercised,
    }
    rows = [[title, ", ".join(names)] for title, names in groups.items() if names]
    return Table("What the history exercised", ("", ""), rows)


def how_settled(audit: AuditSummary) -> Iterator[str]:
    if audit.screened and audit.settled_by_engine:
        yield (
            f"The kernel cleared {counted(audit.screened, 'round')}, and the engine settled"
            f" {audit.settled_by_engine:,}."
        )
    for each in audit.other_currencies:
        money, rounds = each.currency.format, counted(each.rounds, "round")
        yield on_one_line(
            f"In {each.currency.code}, totalled apart: {rounds}, {money(each.staked_minor)} staked"
            f" and {money(each.paid_minor)} paid."
        )


def power_sentences(audit: AuditSummary) -> Iterator[str]:
    if audit.fairness:
        yield audit.fairness.power
        if rare := audit.fairness.rare_lines:
            yield f"Too rare to judge at this size: {listed(rare, most=len(rare))}."


def caveat_of(audit: AuditSummary) -> str:
    """What must be said beside the verdict."""
    is_tested = audit.fairness and audit.fairness.rounds
    fails_on_its_cards = audit.verdict == "fail" and not audit.causes
    return "" if is_tested or fails_on_its_cards else "Only the payouts were checked."
