"""The result of `conform`."""

from typing import Any

from msgspec import Struct, field

from certification.core.findings import Judgement
from certification.core.identity import SpecIdentity
from certification.core.results.explanation import Explanation
from specs.model import Scenario

DEFAULT_ROUNDS = 2_000
DEFAULT_SECONDS = 20.0


class GameUnderTest(Struct):
    """As its adapter describes it."""

    name: str
    version: str
    can: list[str]
    is_reference: bool


class Disagreement(Struct, kw_only=True, omit_defaults=True):
    part: str
    cause: str
    count: int
    """How many rounds or scenarios showed it."""
    fact: str
    expected: Any
    found: Any
    scenario: Scenario
    """The simplest of them. Its last step shows the fact."""
    explained_by: str = ""
    """What the explanation says from which it follows, if one was found."""


class Stop(Struct):
    """A part of the run that ended before it had tried all that it would have."""

    part: str
    why: str
    not_tried: str


class Conformance(Judgement, kw_only=True):
    spec: SpecIdentity
    game: GameUnderTest | None
    """None if the adapter never said."""
    seed: str
    requests: int
    tried: dict[str, int]
    """By part: the scenarios, trials or rounds that were played."""
    disagreements: list[Disagreement]
    files: list[str]
    explanations: list[Explanation] = field(default_factory=list)
    stopped_early: list[Stop] = field(default_factory=list)
