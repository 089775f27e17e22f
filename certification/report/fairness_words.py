"""What an audit could have seen, in words for the terminal and the report."""

from collections.abc import Iterator

from certification.core.results.audit import AuditSummary
from certification.core.wording import listed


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
