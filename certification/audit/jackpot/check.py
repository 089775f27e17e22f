"""Whether each jackpot meter of a history keeps to its floor, and moves as it should."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil

from certification.audit.jackpot.faults import Faults
from certification.audit.jackpot.gap import PENNY
from certification.audit.jackpot.long_meter import LongMeter
from certification.audit.jackpot.meters import Meter, Meters
from certification.audit.jackpot.readings import Orders
from certification.audit.jackpot.rounds import (
    History,
    MeterAudit,
    MeterRounds,
    Money,
    Outcome,
    Verdict,
)
from certification.audit.jackpot.swings import Swings
from certification.audit.jackpot.thresholds import WINDOW
from certification.audit.jackpot.verdict import judge
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.scratch import Scratch
from certification.core.wording import counted
from specs.meter import MeterRules
from specs.model import Spec, Value

_CHECK = "history.meter"

_UNSURE = Finding(
    _CHECK,
    "inconclusive",
    "The meter cannot be followed: rounds that overlap or were left open may explain its readings,"
    " but so may an error.",
    "Obtain the meter's own ledger, or a longer history with its players and times, and the rounds"
    " that were open when it began and ended.",
)
_TOO_SHORT = Finding(
    _CHECK,
    "inconclusive",
    "The meter's readings fit no order of the rounds, and are too few to tell overlap from an"
    " error.",
    "Obtain a longer history, or the meter's own ledger.",
)
_DISORDERED = Finding(
    _CHECK,
    "inconclusive",
    "No order of the rounds can be established in which the meter could be followed.",
    "Obtain each round's time, and a meter_id if there are several meters. If this is only some of"
    " the rounds, give --extract.",
)


def audit_meters(
    spec: Spec,
    batches: Iterable[MeterRounds],
    history: History,
    scratch: Scratch,
    faults: Faults,
    window: int = WINDOW,
) -> MeterAudit:
    """The rows come in the order of their ids, if those are numbered.

    There is a meter for each currency and each meter id. `faults` starts empty.
    """
    meters, tally = Meters(spec, batches, history, scratch, faults), _Tally()
    for meter in meters:
        if len(meter.run) > window:
            verdict = LongMeter(meter, history, scratch, window).verdict(faults)
        else:
            orders = Orders(meter.run.whole(), history, meter.unplaced)
            verdict = judge(orders, meter.rules, meter.money, Swings())
        faults.add(verdict.faults, verdict.counted)
        tally.add(verdict, meter)

    audit = MeterAudit(faults=faults.itemised, counted=faults.counted, changes=tally.changes or [])
    audit.exercised = Counter({"jackpot.floor": meters.readings, **tally.checked})
    if history.is_an_extract or meters.readings < 2:
        why = "this is an extract" if history.is_an_extract else "it is not recorded"
        audit.findings = [_not_assessed(why)]
    else:
        audit.findings = list(_findings(history, tally))
    return audit


class _Tally:
    """Of the meters' verdicts, which are too many to keep if each machine has a meter."""

    def __init__(self) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self.checked: Counter[str] = Counter()
        self.changes: list[tuple[str, Value]] | None = None
        """Those that explain every wrong meter so far."""
        self.unseen: dict[Money, float] = {}
        """The most in each currency."""
        self.breaks = self.edge = self.windows = 0
        self.is_edge_inside = False

    def add(self, verdict: Verdict, meter: Meter) -> None:
        self.outcomes[verdict.outcome] += 1
        self.checked += verdict.checked
        self.breaks += verdict.breaks
        self.windows += verdict.windows
        self.edge = max(self.edge, verdict.edge)
        self.is_edge_inside |= verdict.is_edge_inside
        if verdict.unseen:
            self.unseen[meter.money] = max(verdict.unseen, self.unseen.get(meter.money, 0))
        if verdict.faults or verdict.counted.faults:
            own = _changes(meter.rules, verdict.explanations)
            self.changes = own if self.changes is None else [x for x in self.changes if x in own]


def _changes(rules: MeterRules, others: list[MeterRules]) -> list[tuple[str, Value]]:
    """The setting in which each of the others differs."""
    return [
        ("jackpot_reset", other.reset)
        if other.reset != rules.reset
        else ("jackpot_contribution_basis_points", other.contribution_basis_points)
        for other in others
    ]


def _findings(history: History, tally: _Tally) -> Iterator[Finding]:
    """A meter that is wrong needs none, since its faults are reported with their rounds."""
    outcomes = set(tally.outcomes)
    if Outcome.DISORDERED in outcomes and history.ids_are_shared:
        # The shared ids have a finding of their own, with the option that settles it.
        yield _not_assessed("it has stakes in it that are not in this history")
    elif Outcome.DISORDERED in outcomes:
        yield _DISORDERED
    elif outcomes & {Outcome.SUSPECT, Outcome.UNSURE}:
        yield _UNSURE
    elif Outcome.TOO_SHORT in outcomes:
        yield _TOO_SHORT
    elif Outcome.WRONG not in outcomes:
        yield _passed(tally)


def _passed(tally: _Tally) -> Finding:
    meters, pairs = tally.outcomes.total(), tally.checked.total()
    if not pairs:
        return _not_assessed("no two rounds of random play follow one another")
    subject = f"Each of {meters} meters" if meters > 1 else "The meter"
    message = f"{subject} moves as it should between {counted(pairs, 'pair')} of rounds."
    if tally.windows:
        message += f" The rounds were followed in {tally.windows:,} windows, which overlap."
    if tally.breaks:
        message += (
            f" An error of any size could not have been seen at {counted(tally.breaks, 'break')} in"
            " the history, such as a missing round or an award that shares its time with other"
            " rounds."
        )
    if tally.unseen:
        unseen = " or ".join(money(ceil(micro / PENNY)) for money, micro in tally.unseen.items())
        whole = "a window" if tally.is_edge_inside else "the history"
        message += (
            f" Rounds overlap, so a lasting error of up to {unseen} could not have been seen. Nor"
            f" could a larger one in a single reading, within {counted(tally.edge, 'round')} of"
            f" either end of {whole}, or near a break in it."
        )
    return Finding(_CHECK, "pass", message)


def _not_assessed(why: str) -> Finding:
    return narrowing(_CHECK, f"The meter's movement: {why}.")
