"""Whether each jackpot meter of a history keeps to its floor, and moves as it should."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from certification.audit.jackpot.exact import MeterFollower
from certification.audit.jackpot.overlap import rules_out_overlap
from certification.audit.jackpot.readings import (
    Levels,
    Ordering,
    Readings,
    likeliest_order,
    orderings,
)
from certification.audit.jackpot.rounds import (
    NOT_RECORDED,
    UNNAMED,
    Flags,
    MeterAudit,
    MeterFault,
    MeterRounds,
)
from certification.audit.jackpot.verdict import judge_overlap
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.wording import counted
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules, meter_of
from specs.model import Spec, Value
from specs.settings import in_every_currency, with_values

Change = tuple[str, Value]

_RATE = "jackpot_contribution_basis_points"
_BASIS_POINTS = 10_000
_STAKES_IN_A_JUMP = 50

_UNSURE = Finding(
    "history.meter",
    "inconclusive",
    "The meter cannot be followed: rounds that overlap may explain its readings, but so may an"
    " error.",
    "Obtain the rounds with their players, numbered or timed as they were dealt, or the meter's"
    " own ledger.",
)


@dataclass
class _Outcome:
    """Of all the meters."""

    audit: MeterAudit
    meters: int = 0
    pairs: int = 0
    wrong: bool = False
    overlaps: bool = False
    unsure: int = 0
    """Meters that overlap may explain, but that may as well have lost money."""
    disordered: int = 0
    """Meters whose readings fit no order."""
    changes: list[Change] = field(default_factory=list)
    """Those that explain every wrong meter."""


def audit_meters(spec: Spec, rows: MeterRounds) -> MeterAudit:
    audit = MeterAudit()
    is_shown = rows.reading_minor != NOT_RECORDED
    audit.exercised["jackpot.floor"] += int(is_shown.sum())
    for currency, offered in enumerate(in_every_currency(spec)):
        audit.faults += _below_the_floor(offered, rows, is_shown & (rows.currency == currency))
    if rows.is_an_extract or is_shown.sum() < 2:
        why = "this is an extract" if rows.is_an_extract else "it is not recorded"
        audit.findings = _not_assessed(why)
        return audit

    outcome = _Outcome(audit)
    for currency, offered in enumerate(in_every_currency(spec)):
        for members, unplaced in _meters(rows, currency):
            if np.count_nonzero(members & is_shown) > 1:
                _check(offered, rows, members, unplaced, outcome)
    audit.findings, audit.changes = _findings(rows, outcome), outcome.changes
    return audit


def _findings(rows: MeterRounds, outcome: _Outcome) -> list[Finding]:
    findings = [_disordered(rows)] if outcome.disordered else [_UNSURE] if outcome.unsure else []
    if outcome.wrong or findings:
        return findings
    if not outcome.pairs:
        return _not_assessed("no two rounds of random play follow one another")
    subject = f"Each of {outcome.meters} meters" if outcome.meters > 1 else "The meter"
    message = f"{subject} moves as it should between {counted(outcome.pairs, 'pair')} of rounds."
    if outcome.overlaps:
        message += (
            " Rounds overlap, so an error that is no larger than the open rounds' contributions"
            " may not show."
        )
    return [Finding("history.meter", "pass", message)]


def _below_the_floor(spec: Spec, rows: MeterRounds, members: Flags) -> Iterator[MeterFault]:
    floor_minor, money = _jackpot_of(spec).floor_minor, spec.currency.format
    meters = rows.reading_minor
    for row in np.flatnonzero(members & (meters < floor_minor)).tolist():
        found_minor = int(meters[row])
        expected, short_minor = f"{money(floor_minor)} or more", found_minor - floor_minor
        yield MeterFault(row, "jackpot.floor", expected, money(found_minor), short_minor)


def _meters(rows: MeterRounds, currency: int) -> Iterator[tuple[Flags, int]]:
    """Each one's rounds in a currency, and how many more could be of any meter."""
    of_any_currency = ~rows.readable | (rows.currency == UNNAMED)
    members = ~rows.forced & ((rows.currency == currency) | of_any_currency)
    are_named = bool((rows.meter != UNNAMED).any())
    # The id of a meter cannot be trusted in a row that cannot be read.
    is_unplaced = members & (~rows.readable | (rows.meter == UNNAMED))
    unplaced = int(is_unplaced.sum()) if are_named else 0
    for meter in np.unique(rows.meter[members]).tolist():
        if meter != UNNAMED or not are_named:
            yield members & (rows.meter == meter), unplaced


def _check(spec: Spec, rows: MeterRounds, members: Flags, unplaced: int, outcome: _Outcome) -> None:
    jackpot, money = _jackpot_of(spec), spec.currency.format
    ordering = likeliest_order(rows, members, jackpot)
    readings, unplaced = ordering.readings, unplaced + ordering.unplaced
    follower = MeterFollower(readings, jackpot, money)
    faults = list(_beyond_the_unplaced(follower.faults(), unplaced))
    checked, changes = follower.checked, []
    if faults:
        levels, changes = Levels.of(readings, jackpot), _explanations(spec, readings)
        is_plain = _is_plainly_other(changes, jackpot)
        if not is_plain and (_is_only_a_part(ordering, levels, rows) or _is_erratic(levels)):
            outcome.disordered += 1
            return
        # A meter that only its award shows is not a reading that overlap could explain.
        is_plain |= (
            all(fault.rule == "jackpot.share" for fault in faults)
            and not (np.abs(levels.steps()) >= MICRO_PER_MINOR).any()
        )
        if not is_plain and not rules_out_overlap(readings, levels):
            overlap = judge_overlap(ordering, orderings(rows, members), jackpot, money)
            proved = list(_beyond_the_unplaced(iter(overlap.faults), unplaced))
            if not proved and not overlap.pairs:
                outcome.unsure += 1
                return
            if not proved:
                faults, changes = [], []
                checked = Counter({"jackpot.contribution": overlap.pairs})
                outcome.overlaps = True
            elif len(faults) > 2 * len(proved) and not changes:
                # Otherwise the rounds hardly overlap, and each fault is known to the penny.
                faults = proved
    if faults:
        outcome.audit.faults += faults
        outcome.changes = [x for x in changes if not outcome.wrong or x in outcome.changes]
        outcome.wrong = True
    outcome.meters += 1
    outcome.pairs += checked.total()
    outcome.audit.exercised.update(+checked)


def _has_other_stakes(levels: Levels, rows: MeterRounds) -> bool:
    """Whether it keeps rising by far more than these rounds add, and some may be left out."""
    steps = levels.steps()
    is_whole = rows.ids_are_numbered and not rows.ids_are_shared
    rises = np.count_nonzero(steps >= MICRO_PER_MINOR)
    is_far_more = rises > max(2, len(steps) / 10) and steps.sum() * 4 > levels.added.sum()
    return bool(is_far_more) and not is_whole


def _is_only_a_part(ordering: Ordering, levels: Levels, rows: MeterRounds) -> bool:
    """Whether the misfits are more likely to come of rounds left out, or of a guessed order."""
    if ordering.is_proved:
        return _has_other_stakes(levels, rows)
    steps, players = levels.steps(), ordering.readings.player
    changes_of_player = np.count_nonzero(np.diff(players))
    is_by_player = 0 < changes_of_player == len(np.unique(players)) - 1 < len(players) / 2
    misfits = np.count_nonzero(np.abs(steps) >= MICRO_PER_MINOR)
    return bool(misfits > max(2, len(steps) / 10) or is_by_player)


def _is_erratic(levels: Levels) -> bool:
    """Whether it jumps by far more than stakes could move it, as two meters taken for one do."""
    steps = np.abs(levels.steps())
    return bool(np.count_nonzero(steps > _STAKES_IN_A_JUMP * levels.added.max()) * 10 > len(steps))


def _beyond_the_unplaced(faults: Iterator[MeterFault], unplaced: int) -> Iterator[MeterFault]:
    """A round whose place is unknown may be what raised the meter."""
    for fault in faults:
        if unplaced and fault.error_minor > 0:
            unplaced -= 1
        else:
            yield fault


def _explanations(spec: Spec, readings: Readings) -> list[Change]:
    reset = spec.readings["jackpot_reset"]
    changes: list[Change] = [("jackpot_reset", x) for x in reset.options if x != reset.value]
    rate = _apparent_rate(readings[~readings.void])
    if rate is not None and 0 <= rate <= _BASIS_POINTS:
        changes.append((_RATE, rate))

    def fits(change: Change) -> bool:
        jackpot = _jackpot_of(with_values(spec, dict([change])))
        return not any(MeterFollower(readings, jackpot, spec.currency.format).faults())

    return list(filter(fits, changes))


def _is_plainly_other(changes: list[Change], jackpot: MeterRules) -> bool:
    """In a short history, a rate that is nearly right could stand in for one overlap."""
    rate = jackpot.contribution_basis_points
    return any(not isinstance(value, int) or abs(value - rate) * 10 > rate for _, value in changes)


def _apparent_rate(readings: Readings) -> int | None:
    """The contribution, in basis points, that the meter's rises suggest."""
    pairs = readings.is_shown[1:] & readings.is_shown[:-1] & (readings.award_minor[:-1] == 0)
    risen_minor = int(np.diff(readings.meter_minor)[pairs].sum())
    staked_minor = int(readings.staked_minor[1:][pairs].sum())
    return round(risen_minor * _BASIS_POINTS / staked_minor) if staked_minor > 0 else None


def _disordered(rows: MeterRounds) -> Finding:
    if rows.ids_are_shared:  # That is said once already, with the option that settles it.
        message = "The meter's movement: it has stakes in it that are not in this history."
        return narrowing("history.meter", message)
    return Finding(
        "history.meter",
        "inconclusive",
        "No order of the rounds can be established in which the meter could be followed.",
        "Obtain each round's time, and a meter_id if there are several meters. If this is only"
        " some of the rounds, give --extract.",
    )


def _not_assessed(why: str) -> list[Finding]:
    return [narrowing("history.meter", f"The meter's movement: {why}.")]


def _jackpot_of(spec: Spec) -> MeterRules:
    jackpot = meter_of(spec)
    assert jackpot
    return jackpot
