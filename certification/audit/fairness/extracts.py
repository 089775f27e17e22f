"""An extract may have been picked for its results, which could explain almost any departure.

But results do not depend on which suit is which. So of the rounds that are alike but for their
suits, no pick can favour those that are the same to the last card, as a stuck deck does.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from certification.audit.fairness.findings import Fairness
from certification.audit.fairness.moments import card_columns, dealt_holders, shown
from certification.audit.fairness.sample import Census, Sample
from certification.core.findings import Finding
from certification.core.interface.layout import Layout
from certification.core.interface.rounds import Integers
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from rng.battery.tails import binomial_at_least

_REPEATS = "history.repeats"
_STANDS_AT = 1e-3
_CLUBS = sum(1 << 4 * rank for rank in range(13))
"""A bit for each. The other suits have the next three bits."""
_SAME_AS_THE_FIRST = """
    WITH same AS (
        SELECT alike, exact, count(*) AS rounds, min(hash(round_id)) AS turn, max(chance) AS chance
        FROM rounds GROUP BY alike, exact
    ), alike AS (
        SELECT arg_min(rounds, turn) - 1 AS same, sum(rounds) - 1 AS others, max(chance) AS chance
        FROM same GROUP BY alike
    )
    SELECT sum(same)::BIGINT, sum(others)::BIGINT, sum(others * chance) FROM alike"""


def of_an_extract(fairness: Fairness, layout: Layout, tested: Spool, scratch: Scratch) -> Fairness:
    """Whatever the pick could explain is inconclusive, and keeps its figures."""
    has_repeats = any(x.id == _REPEATS and x.verdict == "fail" for x in fairness.findings)
    stands = has_repeats and _repeat_to_the_suit(layout, tested, scratch)
    findings = [x if stands and x.id == _REPEATS else _doubted(x) for x in fairness.findings]
    for test in fairness.tests:
        if test.verdict == "fail" and not (stands and test.id == "repeats"):
            test.verdict = "inconclusive"
    for departure in fairness.summary.departures if fairness.summary else ():
        departure.verdict = "inconclusive"
    returns = [
        replace(x, verdict="inconclusive") if x.verdict == "fail" else x for x in fairness.returns
    ]
    return fairness._replace(findings=findings, returns=returns)


def _doubted(finding: Finding) -> Finding:
    if finding.verdict != "fail":
        return finding
    message = (
        f"{finding.message} That is no failure, since an extract may have been picked for its"
        " results."
    )
    remedy = "Ask for all the rounds of a period, and audit them without --extract."
    return replace(finding, verdict="inconclusive", message=message, remedy=remedy)


def _repeat_to_the_suit(layout: Layout, tested: Spool, scratch: Scratch) -> bool:
    """Whether too many rounds are the same as the first of those that are alike but for suits."""
    dealt = Sample(tested, "dealt", Census.of(tested).dealt)
    ((same, others, due),) = scratch.rows(_SAME_AS_THE_FIRST, rounds=_keyed(layout, dealt))
    # By Hoeffding's theorem, trials with one mean chance have a longer tail than these have.
    return bool(others and binomial_at_least(same, others, due / others) <= _STANDS_AT)


def _keyed(layout: Layout, dealt: Sample) -> Iterator[pa.RecordBatch]:
    """`chance` is 1 in the number of rounds that a change of suits can make of this one."""
    for rounds in dealt.blocks("round_id", *card_columns(layout)):
        # Each suit gets a number that says which holder has each of its ranks.
        suits = np.zeros((len(rounds), 4), np.int64)
        for number, holder in enumerate(dealt_holders(layout)):
            suits |= (shown(rounds, holder)[:, None] >> np.arange(4) & _CLUBS) << number
        in_order = np.sort(suits)
        symmetries, run = np.ones((2, len(rounds)))
        for suit in range(1, 4):
            run = np.where(in_order[:, suit] == in_order[:, suit - 1], run + 1, 1)
            symmetries = symmetries * run
        columns = {"alike": _as_bytes(in_order), "exact": _as_bytes(suits)}
        columns |= {"chance": symmetries / 24, "round_id": rounds.batch["round_id"]}
        yield pa.record_batch(columns)


def _as_bytes(rows: Integers) -> pa.Array:
    size = rows.itemsize * rows.shape[1]
    return pa.Array.from_buffers(pa.binary(size), len(rows), [None, pa.py_buffer(rows.tobytes())])
