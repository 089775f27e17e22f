"""The rules that cleared rounds exercised, learned from the engine one signature at a time."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from certification.audit.settling.audited_rounds import as_bits
from certification.core.interface.recording import Signature
from certification.core.interface.rounds import Flags, Integers
from certification.core.kinds import kinds_of

Bits = NDArray[np.uint8]


class RulesBySignature:
    """For a spec in one currency. What it has learned serves every later batch."""

    def __init__(self, traced: Sequence[str]) -> None:
        self._traced = traced
        self._known: dict[tuple[int, tuple[int, ...]], Bits] = {}

    def exercised(
        self,
        signatures: Sequence[Signature],
        void: Flags,
        played: Callable[[Integers], Iterable[set[str]]],
    ) -> Bits:
        """For each round. `played` has the engine play some of them, and gives their rules."""
        exercised = as_bits([()], self._traced).repeat(len(void), axis=0)
        unclaimed = set(self._traced)
        for number, signature in enumerate(signatures):
            own = {name for name in unclaimed if name.startswith(signature.rules)}
            unclaimed -= own
            # All voids are of one kind.
            traits = [void, *(trait * ~void for trait in signature.traits)]
            of_rounds, examples = kinds_of(traits)
            kinds = list(zip(*(trait[examples].tolist() for trait in traits), strict=True))
            if new := [at for at, kind in enumerate(kinds) if (number, kind) not in self._known]:
                learned = as_bits([rules & own for rules in played(examples[new])], self._traced)
                for at, bits in zip(new, learned, strict=True):
                    self._known[number, kinds[at]] = bits
            if kinds:
                exercised |= np.array([self._known[number, x] for x in kinds]).take(of_rounds, 0)
        return exercised
