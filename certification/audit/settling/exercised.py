"""Which rules and pay lines a history put to the test."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from certification.core.results.audit import Exercised, HistoryCoverage, RulesExercised
from game.families import engine_for
from specs.links import links_of
from specs.model import Spec

OF_A_VOID = ("malfunction.voids", "malfunction.refund")


def traced_names(spec: Spec) -> list[str]:
    """Every rule and pay line that a round can exercise."""
    lines = (name for name, _ in spec.pay_lines())
    return sorted({*map(str, engine_for(spec).traceable_rules()), *OF_A_VOID, *lines})


def rounds_exercising(traced: Sequence[str], exercised: NDArray[np.uint8]) -> Counter[str]:
    """From a bit for each of those names in each round."""
    bits_of_byte = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    counts = [np.bincount(byte, minlength=256) @ bits_of_byte for byte in exercised.T]
    return Counter(dict(zip(traced, np.concatenate(counts).tolist(), strict=False)))


def coverage(spec: Spec, exercised: Counter[str]) -> HistoryCoverage:
    """A rule counts as often as the rarest of its behaviours that a history can show."""
    tracked = {*engine_for(spec).traceable_rules(), *OF_A_VOID}
    by_rule, not_tracked = Counter[str](), []
    for rule, linked in links_of(spec).items():
        if counts := [exercised[behaviour] for behaviour in linked if behaviour in tracked]:
            by_rule[rule] = min(counts)
        else:
            not_tracked.append(rule)
    rules = _split(list(by_rule), by_rule)
    return HistoryCoverage(
        RulesExercised(rules.exercised, rules.not_exercised, not_tracked),
        pay_lines=_split([name for name, _ in spec.pay_lines()], exercised),
    )


def _split(names: list[str], exercised: Counter[str]) -> Exercised:
    return Exercised(
        {name: exercised[name] for name in names if exercised[name]},
        [name for name in names if not exercised[name]],
    )
