"""The clauses of the standard, in brief for each game and in full for the annex."""

from collections.abc import Iterator, Sequence

from certification.core.results.certification import JudgedClause
from certification.core.vocabulary import sentence_case
from certification.core.wording import cut, listed
from certification.report.game_view import GameView, finding_numbers
from certification.report.table import Badge, Cell, Table

_GAMES_ACROSS = 3


def clause_tables(view: GameView) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    exempt: dict[str, list[str]] = {}
    for clause in view.game.clauses:
        if clause.verdict == "not_applicable" and "reviewed" not in clause.basis:
            reasons = dict.fromkeys(leaf.reason for leaf in clause.leaves)
            exempt.setdefault(view.words.plain(" ".join(reasons)), []).append(clause.id)
        else:
            subject = clause.title or clause.requirement
            rows.append([clause.id, subject, Badge(clause.verdict), _grounds(view, clause)])
    note = (
        "A clause about the supplier's product passes only on the supplier's own data or on a"
        " person's review. Annex A gives each requirement, and each part's verdict."
    )
    yield Table("", ("Clause", "Subject", "Verdict", "Grounds"), rows, note)
    reasons_rows = [[", ".join(ids), reason] for reason, ids in exempt.items()]
    yield Table("Not applicable", ("Clauses", "Why"), reasons_rows)


def _grounds(view: GameView, clause: JudgedClause) -> str:
    letters: dict[str, list[str]] = {}
    for leaf in clause.leaves:
        if leaf.verdict != "not_applicable" or "reviewed" in leaf.basis:
            letters.setdefault(_how(view, leaf, clause), []).append(leaf.id.removeprefix(clause.id))
    if len(letters) == 1:
        grounds = [f"{sentence_case(next(iter(letters)))}."]
    else:
        grounds = [
            f"{''.join(each) if len(each) < 6 else f'{len(each)} parts'}: {how}."
            for how, each in letters.items()
        ]
    if clause.parts and (numbers := view.numbers_of([f"review.{clause.id}"])):
        grounds.insert(0, f"Fails on review: {finding_numbers(numbers)}.")
    return " ".join(grounds)


def _how(view: GameView, leaf: JudgedClause, whole: JudgedClause) -> str:
    if numbers := view.numbers_of([*leaf.evidence, f"review.{leaf.id}"]):
        return finding_numbers(numbers)
    if leaf.verdict == "pass" or "reviewed" in leaf.basis:
        basis = listed(leaf.basis) or "tested"
        if leaf.verdict == whole.verdict:
            return basis
        return f"{basis}, and {'passes' if leaf.verdict == 'pass' else 'does not apply'}"
    if leaf.awaits == ["review"]:
        return "awaits a review"
    wanting = cut(view.words.plain(leaf.reason.partition(" It needs ")[0]), 220).rstrip(".")
    wanting = wanting[:1].lower() + wanting[1:]
    return f"{wanting}, and it awaits a review" if "review" in leaf.awaits else wanting


def requirement_tables(views: Sequence[GameView]) -> Iterator[Table]:
    for start in range(0, len(views), _GAMES_ACROSS):
        some = views[start : start + _GAMES_ACROSS]
        rows: list[list[Cell]] = []
        for same in zip(*(view.game.clauses for view in some), strict=True):
            if any(x.verdict != "not_applicable" or x.basis for x in same):
                rows.append(_row(same))
                rows += map(_row, zip(*(clause.parts for clause in same), strict=True))
        note = "Each game's chapter lists the clauses that do not apply, with the reason."
        titles = [cut(view.title, 40) for view in some] if views[1:] else ["Verdict"]
        yield Table("", ("Clause", "Requirement, in our own words", *titles), rows, note)


def _row(same: Sequence[JudgedClause]) -> list[Cell]:
    return [same[0].id, same[0].requirement, *(Badge(clause.verdict) for clause in same)]
