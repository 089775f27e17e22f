"""One change, of the rules or of how a file is read, and the wrong rounds that it explains."""

from msgspec import Struct

STANDS_FOR = "stands_for"
"""A key of a finding's evidence: the other checks that fail from the same cause."""
EXPLAINED_BY = "explained_by"
"""A key of the evidence of one round's finding: what its explanation says."""


class ShownRound(Struct, kw_only=True):
    place: str
    """Its id and its line, or the name of a trial."""
    cards: str
    stakes: str
    due: str
    """With what each wager was due."""
    found: str


class Explanation(Struct, kw_only=True, omit_defaults=True):
    says: str
    """In the game's words."""
    support: str
    """How far the rounds bear it out."""
    rounds: int = 0
    """How many it explains."""
    changes: list[str]
    """As NAME=VALUE. There are several if the rounds do not tell them apart."""
    rule: str = ""
    wager: str = ""
    """Each is named only if all of those changes are to it."""
    to_confirm: str = ""
    """If the file seems only to be misread: what its mapping must say."""
    larger: list[str] = []
    """Larger or less likely changes that explain the same rounds."""
    is_partial: bool = False
    """No round belies it, but more than a few wrong rounds of the same sort have no cause."""
    shown: list[ShownRound] = []
    to_obtain: str = ""
    """If the export lacks what would decide the rounds: what to ask for."""

    @property
    def is_a_question(self) -> bool:
        """Its rounds are then inconclusive, and no sum is said to be owed."""
        return bool(self.to_confirm or self.to_obtain)
