"""A call that any worker can make, so that different kinds of work can wait in one line."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple


class Shard(NamedTuple):
    work: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def run(self) -> Any:
        return self.work(*self.arguments)
