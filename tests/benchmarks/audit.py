from certification.certify.selftest.bulk import BulkSupplier
from certification.certify.selftest.supplier import Supplier
from certification.report.spreadsheets import write_csv
from tests.benchmarks.harness import RELEASE_1, against_release, both, cardcert, timed
from tests.support import spec

TARGET = "8 times release 1.0, 1 GB, 12 times the time"


def rows(folder):
    for name in ("deuces-wild", "wild-five"):
        paths = {}
        for rounds in (2_000, 100_000, 1_000_000):
            paths[rounds] = folder / f"{rounds}.csv"
            with paths[rounds].open("wb") as file:
                write_csv(file, Supplier(spec(name), "bench").history(rounds))
        # Each compiles its loops and solves Wild Five's main game once, which is not timed.
        for release in (None, RELEASE_1):
            cardcert("audit", name, paths[2_000], release=release)
        tenth = cardcert("audit", name, paths[100_000], repeats=2)
        yield timed(f"Audit 100,000 rounds of {name}", "", tenth)
        # One honest history in a hundred may fail by chance, and it takes as long to audit.
        now, then = both("audit", name, paths[1_000_000], exits=(0, 1))
        beside = f"{against_release(now, then)}. {now.seconds / tenth.seconds:.1f} times the time"
        yield timed(f"Audit 1,000,000 rounds of {name}", TARGET, now, beside)
    for name in ("three-card-poker", "ultimate-texas-holdem"):
        for rounds in (2_000, 1_000_000):
            with (path := folder / f"{rounds}.csv").open("wb") as file:
                write_csv(file, BulkSupplier(spec(name), "bench").history(rounds))
            cost = cardcert("audit", name, path)  # The first run compiles, and is not reported.
        yield timed(f"Audit 1,000,000 rounds of {name}", "As fast as video poker", cost)
