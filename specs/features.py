"""Checks of a spec that several families make: of optional features, and of stakes in steps."""

from collections.abc import Iterator, Sequence

from specs.errors import Problem
from specs.model import Spec
from specs.settings import in_every_currency, limit_paths, values_of


def all_or_none(
    spec: Spec, feature: str, paths: tuple[str, ...], offered: bool
) -> Iterator[Problem]:
    """`paths` are the settings that the feature needs, and that mean nothing without it."""
    values = values_of(spec)
    kind = feature.split()[0]
    for path in paths:
        given = path.partition(".")[2] in values
        if offered and not given:
            yield Problem(kind, f"$.{path}", f"A {feature} needs this key.", "Add it.")
        elif given and not offered:
            yield Problem(kind, f"$.{path}", f"The game has no {feature}.", "Remove it.")


def off_the_step(spec: Spec, stake_limits: Sequence[str]) -> Iterator[Problem]:
    """Each of these limits must itself be a stake that can be placed, in every currency."""
    for place, offered in zip(limit_paths(spec), in_every_currency(spec), strict=True):
        values = values_of(offered)
        step = values["stake_step_minor"]
        for name in stake_limits:
            if values.get(name, 0) % step:
                message = f"{values[name]} cannot be staked in steps of {step}."
                mend = "Change it or stake_step_minor."
                yield Problem("stake_step", f"{place}.{name}.value", message, mend)
