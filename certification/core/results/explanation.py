"""One change of the rules, and the wrong rounds that it explains."""

from msgspec import Struct


class ShownRound(Struct, kw_only=True):
    place: str
    """Its id and its line."""
    cards: str
    stakes: str
    due: str
    paid: str


class Explanation(Struct, kw_only=True, omit_defaults=True):
    says: str
    """In the game's words."""
    shown: list[ShownRound]
    """A few of the rounds that it explains."""
