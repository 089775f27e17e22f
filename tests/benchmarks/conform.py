import shlex
import sys

from tests.benchmarks.harness import both, compared

_ADAPTER = shlex.join([sys.executable, "-P", "-m", "certification.conform.examples.reference"])


def rows(folder):
    """The second run of each has its kernels compiled. The adapter's time counts too."""
    for name in ("deuces-wild", "wild-five", "ultimate-texas-holdem"):
        costs = both("conform", name, "--game", _ADAPTER, "--seed", "s", repeats=2, exits=(0, 1))
        yield compared(f"`conform {name}` on the reference adapter", costs)
