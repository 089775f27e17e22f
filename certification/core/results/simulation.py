"""The result of `simulate`."""

from msgspec import Struct

from certification.core.identity import SpecIdentity


class LineCount(Struct):
    count: int
    frequency: float
    probability: float
    p_value: float


class SimulationResult(Struct, omit_defaults=True):
    spec: SpecIdentity
    seed: str
    bet: dict[str, int]
    rounds: int
    voids: int
    staked_minor: int
    returned_minor: int
    rtp: float | None
    confidence: float
    rtp_interval: tuple[float, float] | None
    expected_rtp: float | None
    lines: dict[str, dict[str, LineCount]]
    """By wager and line."""
    faults: dict[str, int] | None = None
    """The rounds given each fault, in a simulation that was logged."""
