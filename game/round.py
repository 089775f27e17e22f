"""What a round of any family is made of: moves, the events that they lead to, and its state.

Logs store moves and events by their tags and fields, so neither may ever be renamed.
"""

from collections.abc import Sequence

from msgspec import Struct


class Move(Struct, frozen=True, tag_field="move", forbid_unknown_fields=True, gc=False):
    """What a player chooses. Each kind writes out its own `tag`."""


class Event(Struct, frozen=True, tag_field="event", forbid_unknown_fields=True, gc=False):
    """What happens as a result. Each kind writes out its own `tag`."""


class State(Struct, frozen=True):
    """All that an engine remembers between moves."""

    phase: str = "idle"
    """Idle between rounds. Each family names its other phases."""


class Step(Struct, frozen=True):
    move: Move
    events: Sequence[Event]
