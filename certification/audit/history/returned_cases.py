"""Whether a file of forced deals that a supplier returns has all that `cases` wrote."""

from collections import Counter
from collections.abc import Iterator

from certification.audit.history.across_rows import Rows
from certification.core.findings import Finding
from certification.core.wording import counted, listed

_MOST_ROUNDS_SEARCHED = 20_000
"""Where no round is marked as forced, a longer history is not searched for the cases' ids."""


def returned_cases(rows: Rows) -> Iterator[Finding]:
    """A case is known by its id, or else by its stake and what is due, if the ids are new."""
    settled = rows.rounds
    if len(settled) > _MOST_ROUNDS_SEARCHED:
        settled = settled[settled.forced]
    ids = settled.round_id.to_pylist()
    written = {scenario.id for scenario in rows.spec.scenarios}
    if not settled.forced.any() and not any(
        x in written or x.startswith("generated.") for x in ids
    ):
        return

    from certification.audit.history.cases import cases_of

    every = cases_of(rows.spec)
    cases = every.rounds
    case_ids = {case.id for case in cases}
    sums = zip(settled.staked_minor.tolist(), settled.due_minor.tolist(), strict=True)
    by_id: dict[str, tuple[int, int]] = {}
    renamed = Counter[tuple[int, int]]()
    for row, (round_id, amounts) in enumerate(zip(ids, sums, strict=True)):
        if settled.played[row] and not settled.void[row]:
            if round_id in case_ids:
                by_id[round_id] = amounts
            elif settled.forced[row]:
                renamed[amounts] += 1

    missing = []
    for case in cases:
        amounts = case.staked_minor, case.due_minor
        staked_minor, due_minor = by_id.get(case.id, (0, 0))
        # A supplier may be unable to set its meter, and the award is checked against its own.
        is_due = due_minor == case.due_minor or (case.wins_the_meter and due_minor > 0)
        if staked_minor == case.staked_minor and is_due:
            continue
        if renamed[amounts]:
            renamed[amounts] -= 1
        else:
            missing.append(case.id)

    if not missing:
        yield Finding("history.cases", "pass", f"All {len(cases):,} forced deals have come back.")
    elif by_id and (lacking := every.beyond_release_1(missing)):
        yield Finding(
            "history.cases",
            "inconclusive",
            f"The file has all that `cases` wrote in release 1.0, and lacks only {lacking}.",
            "Run `cardcert cases` again, and have the supplier run the new deals too.",
            evidence={"missing": missing},
        )
    elif not case_ids.isdisjoint(ids) or 2 * len(missing) < len(cases):
        yield Finding(
            "history.cases",
            "inconclusive",
            f"Of the {counted(len(cases), 'forced deal')} that `cases` writes for this spec,"
            f" {len(missing):,} came back void, altered or not at all: {listed(missing, most=8)}.",
            "Have the supplier run those as they were written.",
            evidence={"missing": missing},
        )
