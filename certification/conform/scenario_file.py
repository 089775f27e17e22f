"""A file of scenarios to play again, as a run writes it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from certification.conform.reference_game import ReferenceGame
from certification.play.scenarios.generated import GeneratedScenario, offered_to
from specs.errors import InputError
from specs.files import decode, read_bytes
from specs.model import Scenario, Spec

_LARGEST_BYTES = 2**24


class SavedScenario(GeneratedScenario, frozen=True, kw_only=True):
    currency: str = ""
    """Left out for the spec's first."""
    restarts: bool = False
    """It is played on an adapter that has just started."""
    recurs: bool = True
    """If not, even the game that showed the fault may play it rightly."""


class _Step(msgspec.Struct):
    move: str
    stack: list[str] = []
    expect: dict[str, object] = {}


class _File(msgspec.Struct):
    scenarios: list[SavedScenario]


def load_scenarios(path: Path, spec: Spec) -> Sequence[Scenario]:
    text = decode(read_bytes(path, _LARGEST_BYTES), str(path))
    try:
        scenarios = msgspec.json.decode(text, type=_File).scenarios
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"--scenario {path} is not a file of scenarios: {error}.") from None
    if not scenarios or not all(scenario.steps for scenario in scenarios):
        raise InputError(f"--scenario {path} holds no scenario, or one with no steps.")
    scenarios = [replace(x, currency=x.currency or spec.currency.code) for x in scenarios]
    for scenario in scenarios:
        try:
            reference = ReferenceGame(offered_to(spec, scenario))
        except InputError as error:
            raise InputError(f"{path}, {scenario.id}: {error}") from None
        for number, step in enumerate(scenario.steps, start=1):
            try:
                msgspec.convert(step, _Step)
                reference.answer(step)
            except (InputError, msgspec.ValidationError) as error:
                raise InputError(f"{path}, {scenario.id}, step {number}: {error}") from None
    return scenarios
