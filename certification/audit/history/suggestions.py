"""What the auditor could do with the columns that were not used. Nothing here changes a verdict."""

import json
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from certification.audit.fairness.live import ASKS_FOR_DEALS
from certification.core.findings import Finding
from certification.core.wording import cut, listed
from certification.ingest.columns import DEAL_ID
from certification.ingest.mapping import Mapping
from certification.ingest.unused_columns import UnusedColumns

_LONGEST_HEADER = 100


def worth_testing_by(unused: UnusedColumns) -> Iterator[str]:
    if headers := listed(cut(header, _LONGEST_HEADER) for header in unused.worth_testing_by()):
        yield f"Worth giving to `audit --by`, in case the deal depends on them: {headers}."


def with_a_likely_deal_id(
    findings: Iterable[Finding], unused: UnusedColumns, mapping: Mapping
) -> Iterator[Finding]:
    header = unused.likeliest_deal_id()
    for finding in findings:
        if header and finding.id == ASKS_FOR_DEALS:
            entry = json.dumps({DEAL_ID: cut(header, _LONGEST_HEADER)}, ensure_ascii=False)
            advice = f"An unused column would fit. {mapping.asking_for('columns')}: {entry}."
            yield replace(finding, remedy=f"{finding.remedy} {advice}")
        else:
            yield finding
