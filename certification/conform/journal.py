"""What a game has been asked and where it has differed, since a fault may need earlier rounds."""

from collections import Counter, deque

from certification.conform.difference import Difference, Round
from certification.conform.reference_game import RESET
from specs.model import ScenarioStep

_ROUNDS_KEPT = 5_000


class Journal:
    def __init__(self) -> None:
        self.differences: list[Difference] = []
        """Every one that was seen, in order, whichever part saw it."""
        self.debited: Counter[str] = Counter()
        """By wager: the moves that staked it and left the right balance."""
        self._rounds: deque[tuple[str, Round]] = deque(maxlen=_ROUNDS_KEPT)
        self._has_opened = False

    def note_reset(self, currency: str) -> None:
        self._rounds.append((currency, [RESET]))
        self._has_opened = False

    def note_step(self, currency: str, step: ScenarioStep, was_open: bool) -> None:
        """Moves that are refused between two rounds go with the later one."""
        self._has_opened |= was_open
        if not self._rounds or (self._has_opened and not was_open):
            self._rounds.append((currency, []))
            self._has_opened = False
        self._rounds[-1][1].append(step)

    def rounds_to_a_difference(self, currency: str) -> list[Round]:
        """The last is the one that differed. It leaves the journal, as it would end any replay."""
        rounds = [steps for code, steps in self._rounds if code == currency]
        self._rounds.pop()
        return rounds
