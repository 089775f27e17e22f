import os
from unittest.mock import patch

from tests.benchmarks.harness import cardcert, timed


def rows(folder):
    yield timed("`--help`", "0.3 s", cardcert("--help", repeats=10))
    yield timed("`spec list`", "0.3 s", cardcert("spec", "list", repeats=10))
    with patch.dict(os.environ, CARDCERT_CACHE_DIR=str(folder / "empty")):
        for out, work, target, options in (
            ("first", "`certify`, first run, with nothing compiled or cached", "180 s", []),
            ("quick", "`certify --quick`", "30 s", ["--quick"]),
        ):
            yield timed(work, target, cardcert("certify", "--out", folder / out, *options))
