"""Whether one other reading, pay or rule would make a whole history right."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain

from certification.audit.settling.batches import RowSettler
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from specs.families import FAMILIES
from specs.model import Spec, Value
from specs.pays import JACKPOT, MAX_PAY, Pay, as_figure, exact_pay, figures_in
from specs.settings import with_values

Change = tuple[str, Value]
Mismatch = tuple[Mapping, Row]

_DENOMINATORS = (1, 2, 5, 10)
"""Real pays are whole, or simple fractions such as 3:2 and 6:5."""


def explanations(
    spec: Spec, mismatches: list[Mismatch], conforms: Callable[[Spec], bool]
) -> Iterator[Change]:
    """A change is tried on a few of the wrong rounds, and then on every round."""
    of_values = ((*each, with_values(spec, dict([each]))) for each in _candidates(spec, mismatches))
    for name, value, changed in chain(of_values, FAMILIES[spec.family].variants(spec)):
        few = (RowSettler(changed, mapping).settle(row).faults for mapping, row in mismatches)
        if not any(few) and conforms(changed):
            yield name, value


def _candidates(spec: Spec, mismatches: list[Mismatch]) -> Iterator[Change]:
    for name, reading in spec.readings.items():
        yield from ((name, option) for option in reading.options if option != reading.value)
    takes_fractions = FAMILIES[spec.family].rounding_rule is not None
    for name, line in spec.pay_lines():
        for column, figure in enumerate(figures_in(line.pay)):
            if figure == JACKPOT:
                continue
            # What is paid rises evenly with a pay, so one round tells what it must be.
            pay = exact_pay(figure)
            raised = with_values(spec, {name: _with_figure(line.pay, column, pay + 1)})
            changes = (_change_of_pay(spec, raised, *each) for each in mismatches[:5])
            shown = {pay + change for change in changes if change is not None}
            if takes_fractions:  # A rounded win shows the pay only nearly.
                shown = {x.limit_denominator(most) for x in shown for most in _DENOMINATORS}
            for changed in sorted(shown):
                if 0 <= changed <= MAX_PAY and (takes_fractions or changed.denominator == 1):
                    yield name, _with_figure(line.pay, column, changed)


def _with_figure(pay: Pay, column: int, value: Fraction) -> Pay:
    if isinstance(pay, tuple):
        return (*pay[:column], as_figure(value), *pay[column + 1 :])
    return as_figure(value)


def _change_of_pay(spec: Spec, raised: Spec, mapping: Mapping, row: Row) -> Fraction | None:
    """What would make this round right, if `raised` pays one more."""
    now, then = (RowSettler(each, mapping).settle(row) for each in (spec, raised))
    if not (now.result and then.result):
        return None
    steps = {
        "win": then.result.win_minor - now.result.win_minor,
        "paid": (then.due_minor or 0) - (now.due_minor or 0),
    }
    for fault in now.faults:
        if step := steps.get(fault.cause):
            return Fraction(fault.at_stake_minor, step)
    return None
