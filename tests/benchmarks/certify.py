from tests.benchmarks.harness import both, cardcert, compared


def rows(folder):
    yield compared("`--help`", both("--help", repeats=10))
    yield compared("`spec list`", both("spec", "list", repeats=10))

    def certify(*options, release=None):
        return cardcert(
            *("certify", "--seed", "bench", "--overwrite", *options),
            *("--out", folder / f"report-{release}"),
            release=release,
            cache_folder=folder / f"cache-{release}",
        )

    yield compared("`certify`, first run, with nothing compiled or cached", both(run=certify))
    yield compared("`certify`, second run", both(run=certify, repeats=2))
    yield compared("`certify --quick`", both("--quick", run=certify, repeats=2))
