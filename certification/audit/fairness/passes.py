"""Passes over a history, whose blocks are shared among the workers and then summed in order."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

import msgspec

from certification.core.family import null_model_of
from certification.core.interface.odds import NullModel
from certification.core.interface.solve_options import SolveOptions
from certification.core.progress import WholeRun
from certification.core.scratch import Scratch
from specs.model import Spec

T = TypeVar("T")
R = TypeVar("R")

_ACTIVITY = "Testing fairness"


class SharedModel:
    """A null model holds large tables, so a worker on another machine builds its own, once."""

    def __init__(self, spec: Spec, options: SolveOptions) -> None:
        self.model: NullModel = null_model_of(spec, options)
        self._recipe = msgspec.json.encode(spec), options.slow_solve, options.use_cache

    def __reduce__(self) -> tuple[Callable[..., "SharedModel"], tuple[bytes, bool, bool]]:
        return _on_a_worker, self._recipe


@lru_cache(maxsize=2)
def _on_a_worker(spec_json: bytes, slow_solve: bool, use_cache: bool) -> SharedModel:
    spec = msgspec.json.decode(spec_json, type=Spec)
    return SharedModel(spec, SolveOptions(slow_solve=slow_solve, use_cache=use_cache))


class Passes:
    def __init__(self, spec: Spec, scratch: Scratch, options: SolveOptions, blocks: int) -> None:
        self.scratch, self.options = scratch, options
        self.shared = SharedModel(spec, options)
        self.model = self.shared.model
        self._progress, self._blocks = WholeRun(options.progress), blocks

    def map(self, work: Callable[[T], R], shards: Iterable[T], percent: float) -> Iterator[R]:
        """There is a shard for each block. `percent` is the pass's usual share of the time."""
        return self.told(self.options.workers.map(work, shards, threads=True), percent)

    def told(self, blocks: Iterable[T], percent: float) -> Iterator[T]:
        """For a pass that must take its blocks in turn."""
        self._progress.next_part(percent)
        self._progress(_ACTIVITY, 0, self._blocks)
        for done, block in enumerate(blocks, start=1):
            yield block
            self._progress(_ACTIVITY, done, self._blocks)
