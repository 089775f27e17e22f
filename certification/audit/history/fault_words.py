"""One fault of one round, as a finding."""

from certification.audit.causes.diagnosis import Diagnosis, to_answer
from certification.audit.settling.fault_store import UNREADABLE, Placed
from certification.core.findings import Finding, Verdict
from certification.core.results.explanation import EXPLAINED_BY, Explanation
from certification.core.wording import on_one_line
from specs.json_text import Json

CAUSES = {
    "paid": ("The amount paid", "Correct the pay, and settle the difference with the player."),
    "win": ("The win before doubling", "Correct the pay."),
    "refund": ("The refund on a void", "Refund every stake, once."),
    "stake": ("The stake", "Refuse stakes that the rules do not allow."),
    "staked": ("The amount debited", "Debit what the round stakes, once."),
    "balance": ("The balance after the round", "Reconcile the wallet with the stake and the pay."),
    "wallet": (
        "The balance after the round, which the stake did not leave",
        "Find out whether the stake was bonus money or a `free_bet`, and when balances are noted.",
    ),
    "move": ("The player's move", "Refuse moves that the rules do not allow."),
    "card": ("The cards", "Find how these cards came about, and void the round."),
    "dealer_discard": ("The dealer's discard", "Make the dealer follow his published way."),
    "meter": ("The jackpot meter", "Reconcile the meter with the stakes and awards."),
    "repeated_id": ("The round's id", "Find out whether the round was settled twice."),
    "gap": ("The sequence", "Obtain the missing rounds, or give --extract if this is only a part."),
    UNREADABLE: ("Unreadable rows", "Mend the row, or say in a mapping file how it is written."),
}
"""What each is about, and its remedy."""
PARTS_OF_A_FAULT = ("cause", "rule", "expected", "found", "at_stake_minor")


def explained(placed: Placed, diagnosis: Diagnosis) -> tuple[Placed, Explanation | None]:
    """A fault that is explained breaks the rule that its explanation names, if that names one."""
    explanation = diagnosis.explanation_of(placed.fault.cause, placed.row)
    if explanation and explanation.shown:
        placed = placed._replace(fault=placed.fault._replace(rule=explanation.rule))
    return placed, explanation


def verdict_of(cause: str, explanation: Explanation | None, diagnosis: Diagnosis) -> Verdict:
    is_a_question = explanation and explanation.is_a_question
    if is_a_question or diagnosis.doubts_a_fault(cause):
        return "inconclusive"
    return "inconclusive" if cause in (UNREADABLE, "wallet") else "fail"


def finding_of(placed: Placed, names: list[str], diagnosis: Diagnosis) -> Finding:
    (_, file, line, round_id, fault), explanation = explained(placed, diagnosis)
    about, remedy = CAUSES[fault.cause]
    place = f"{names[file]}, line {line}" if len(names) > 1 else f"Line {line}"
    if round_id:
        place += f", round {round_id}"
    evidence: Json = {"file": names[file]}
    if fault.cause == UNREADABLE:
        message = f"{place} cannot be read: {fault.found}."
    else:
        due = fault.expected
        evidence |= {name: getattr(fault, name) for name in PARTS_OF_A_FAULT}
        if fault.due_on_each and not (explanation and explanation.rule):
            about, due = "The total paid", f"{due} ({fault.due_on_each})"
            evidence["due_on_each"] = fault.due_on_each
        message = f"{place}. {about}: expected {due}, found {fault.found}."
    if explanation:
        evidence[EXPLAINED_BY] = explanation.says
        remedy = to_answer(explanation) if explanation.is_a_question else remedy
    return Finding(
        f"history.{fault.cause}",
        verdict_of(fault.cause, explanation, diagnosis),
        on_one_line(message),
        remedy,
        "",
        evidence,
        line=line,
        round_id=round_id or None,
    )
