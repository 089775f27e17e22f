"""Every fact of a game, in the order of a rule sheet.

No fact repeats the author's own words, since those may say one thing while the engine plays
another. Any change to how a round plays or pays changes what some fact says.
"""

from certification.core.family import part_of
from certification.core.interface.facts import Fact
from specs.model import Spec

_FAULTS = (
    Fact(
        "Malfunctions",
        "A malfunction voids the round and all its pays.",
        ("malfunction.voids",),
        must_be_stated=True,
    ),
    Fact("Malfunctions", "If a round is void, every bet is refunded.", ("malfunction.refund",)),
    Fact(
        "Interruptions",
        "An interrupted round resumes with the same cards and the same bets.",
        ("interruption.resumes",),
    ),
)
_LIVE = Fact(
    "The deck",
    "A live dealer deals real cards, and several players may bet on one deal.",
    ("deck.shuffle",),
    mend='Remove "live_dealer" if software deals the cards.',
)


def facts_of(spec: Spec) -> list[Fact]:
    of_the_family: list[Fact] = part_of(spec.family, "facts").facts(spec)
    return [*of_the_family, *([_LIVE] if spec.live_dealer else []), *_FAULTS]
