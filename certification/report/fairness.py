"""What an audit says of a history's fairness: its power, and a chart of each departure."""

from collections.abc import Iterator
from functools import partial

from certification.core.results.audit import AuditSummary
from certification.core.results.fairness import EventRate
from certification.report import charts
from certification.report.audit_tables import power_sentences
from certification.report.blocks import Block, Figure, Text


def fairness_blocks(audit: AuditSummary) -> Iterator[Block]:
    if not audit.fairness:
        return
    yield Text(" ".join(power_sentences(audit)))
    for departure in audit.fairness.departures:
        lead = "A lead, and no failure. " * (departure.verdict == "inconclusive")
        note = (
            f"{lead}{departure.sentence} The dot is the share that came, and the line the share"
            " that was due. A fair game stays within each bar 99 times in 100. Red dots are the"
            " rounds of the finding."
        )
        title = f"{departure.event}, by {departure.factor}"
        bands = list(map(_band, departure.rates))
        yield Figure(title, partial(charts.bands, bands), note)


def _band(rate: EventRate) -> charts.Band:
    seen, due, low, high = (count / rate.trials for count in (rate.seen, rate.due, *rate.band))
    return charts.Band(rate.group, seen, due, low, high, rate.marked)
