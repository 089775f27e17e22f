"""One round's rules and money, for the terminal and the exhibits."""

from collections.abc import Iterator

from certification.core.results.dispute import Dispute, DisputedRecord
from certification.core.results.explanation import Explanation
from certification.report.table import Table


def rule_number(rule: str, rules: dict[str, str]) -> str:
    """The rules are numbered, so that each amount can point to its own."""
    return f"Rule {list(rules).index(rule) + 1}" if rule in rules else ""


def rules_table(rules: dict[str, str]) -> Table:
    rows = [[rule_number(rule, rules), text, rule] for rule, text in rules.items()]
    return Table("The rules applied", ("Rule", "Wording", "Its id in the spec"), rows)


def money_rows(record: DisputedRecord) -> list[list[str]]:
    amounts = {
        "Staked": record.staked_minor,
        "Refund due" if record.void else "Due under the rules": record.due_minor,
        "Paid": record.paid_minor,
        "Difference": record.difference_minor,
    }
    if record.void:
        amounts["Had it not been voided, it would have paid"] = record.would_have_paid_minor
    money = record.currency.format
    rows = [[x, "cannot be told" if y is None else money(y)] for x, y in amounts.items()]
    if record.due_by_wager:
        rows[1][1] += f" ({', '.join(f'{x} {money(y)}' for x, y in record.due_by_wager.items())})"
    return rows


def conclusion_of(dispute: Dispute) -> str:
    return " ".join(_sentences(dispute))


def _sentences(dispute: Dispute) -> Iterator[str]:
    if len(dispute.records) > 1:
        yield f"{len(dispute.records)} records have this round's id. Each is settled by itself."
        return
    (record,) = dispute.records
    explanation = dispute.explanation
    if explanation and explanation.to_confirm:
        yield f"{explanation.says} If that is so, this round was settled rightly."
        return
    if explanation and explanation.to_obtain:
        yield f"{explanation.says} So what this round was due cannot be told."
        return
    if (difference := record.difference_minor) is None:
        yield _why_no_amount_is_due(dispute, record)
    elif difference:
        way = "less" if difference < 0 else "more"
        yield f"The player was paid {record.currency.format(abs(difference))} {way} than was due."
        yield from _where_it_lies(record, difference, explanation)
    else:
        yield "The stakes were refunded." if record.void else "The player was paid what was due."
    if record.would_have_paid_minor is not None:
        would_have = record.currency.format(record.would_have_paid_minor)
        yield f"Had the round not been voided, it would have paid {would_have}."
    if difference == 0 and dispute.findings:
        yield "The audit has another finding about it."


def _where_it_lies(
    record: DisputedRecord, difference_minor: int, explanation: Explanation | None
) -> Iterator[str]:
    amount = record.currency.format(abs(difference_minor))
    amount = f"The {'missing' if difference_minor < 0 else 'extra'} {amount}"
    whole = [x for x, due_minor in record.due_by_wager.items() if due_minor == -difference_minor]
    if explanation and explanation.wager and not explanation.is_partial:
        is_whole = explanation.wager in whole
        doubt = ", by the likeliest cause" if explanation.larger else ""
        yield f"{amount} is {'' if is_whole else 'on '}the {explanation.wager}{doubt}."
    elif not explanation and len(whole) == 1:
        yield f"{amount} is just what the {whole[0]} was due, though a total cannot prove that."
    elif record.due_by_wager and (
        not explanation or explanation.is_partial or not explanation.rule
    ):
        yield "The total is wrong, and does not show on which wager."


def _why_no_amount_is_due(dispute: Dispute, record: DisputedRecord) -> str:
    if record.paid_minor is not None and not dispute.findings:
        return "The rules do not say what was due in this currency."
    cause = "be read" if record.paid_minor is None else "have been played under the rules"
    return f"The round as it is recorded cannot {cause}, so what was due cannot be told."
