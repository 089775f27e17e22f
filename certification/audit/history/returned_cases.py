"""Whether a file of forced deals that a supplier returns has all that `cases` wrote."""

from collections import Counter
from collections.abc import Iterator

import pyarrow.compute as pc

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.findings import Finding
from certification.core.spool import Spool
from certification.core.wording import counted, listed
from certification.ingest.cell_batch import flags, texts_of
from specs.model import Spec

_MOST_ROUNDS_SEARCHED = 20_000
"""Where no round is marked as forced, a longer history is not searched for the cases' ids."""
_COLUMNS = ("round_id", "forced", "played", "void", "staked_minor", "due_minor")


def returned_cases(spec: Spec, rounds: Spool, any_is_forced: bool) -> Iterator[Finding]:
    """A case is known by its id, or else by its stake and what is due, if the ids are new."""
    if not (any_is_forced or _has_the_id_of_a_case(spec, rounds)):
        return

    from certification.audit.history.cases import cases_of

    every = cases_of(spec)
    cases = every.rounds
    case_ids = texts_of([case.id for case in cases])
    case_amounts = {(case.staked_minor, case.due_minor) for case in cases}
    by_id: dict[str, tuple[int, int]] = {}
    renamed, any_id_came_back = Counter[tuple[int, int]](), False
    for block in map(AuditedRounds, rounds.only(*_COLUMNS).blocks()):
        searched = block[block.forced] if len(rounds) > _MOST_ROUNDS_SEARCHED else block
        is_a_case = flags(pc.is_in(searched.round_id, case_ids))
        any_id_came_back |= bool(is_a_case.any())
        is_whole = searched.played & ~searched.void
        named = searched[is_whole & is_a_case]
        by_id.update(zip(named.round_id.to_pylist(), _amounts(named), strict=True))
        others = searched[is_whole & ~is_a_case & searched.forced]
        renamed.update(filter(case_amounts.__contains__, _amounts(others)))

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
    elif any_id_came_back or 2 * len(missing) < len(cases):
        yield Finding(
            "history.cases",
            "inconclusive",
            f"Of the {counted(len(cases), 'forced deal')} that `cases` writes for this spec,"
            f" {len(missing):,} came back void, altered or not at all: {listed(missing, most=8)}.",
            "Have the supplier run those as they were written.",
            evidence={"missing": missing},
        )


def _has_the_id_of_a_case(spec: Spec, rounds: Spool) -> bool:
    if len(rounds) > _MOST_ROUNDS_SEARCHED:
        return False
    written = {scenario.id for scenario in spec.scenarios}
    ids = (x for block in rounds.only("round_id").blocks() for x in block[0].to_pylist())
    return any(x in written or x.startswith("generated.") for x in ids)


def _amounts(rounds: AuditedRounds) -> Iterator[tuple[int, int]]:
    return zip(rounds.staked_minor.tolist(), rounds.due_minor.tolist(), strict=True)
