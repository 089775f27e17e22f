"""What an audit says of a history's fairness: its power, and a chart of each departure."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportlab.graphics.shapes import Drawing

from certification.core.results.audit import AuditSummary, ReturnInBand
from certification.core.results.fairness import EventRate
from certification.report import charts
from certification.report.blocks import Block, Figure, Text
from certification.report.fairness_words import power_sentences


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
        yield Figure(title, partial(_rates, departure.rates), note)


def _rates(rates: Sequence[EventRate], width: float) -> Drawing:
    """A count of events has a band as a return has, and is drawn in the same way."""
    bands = [
        ReturnInBand(
            by="",
            group=rate.group,
            rounds=rate.trials,
            staked_minor=0,
            returned_minor=0,
            rtp=rate.seen / rate.trials,
            expected_rtp=rate.due / rate.trials,
            band=(rate.band[0] / rate.trials, rate.band[1] / rate.trials),
            verdict="fail" if rate.marked else "pass",
        )
        for rate in rates
    ]
    return charts.returns_in_bands(bands, width)
