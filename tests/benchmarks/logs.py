import shutil
from pathlib import Path

from tests.benchmarks.harness import both, cardcert, compared, growth, python

AT_THE_TABLE = Path(__file__).with_name("at_the_table.py")
SLOWEST_REPLAY = 4 / 3
ROUNDS = 50_000


def rows(folder):
    log = folder / "log.jsonl"

    def write(name, rounds, release=None):
        log.unlink(missing_ok=True)
        arguments = "simulate", name, "--rounds", rounds, "--seed", "bench", "--log", log
        return cardcert(*arguments, release=release)

    def play_on_a_copy(name, release=None):
        copy = shutil.copyfile(log, folder / "copy.jsonl")
        return python(AT_THE_TABLE, "play", name, "--log", copy, release=release)

    for name in ("wild-five", "deuces-wild"):
        both(name, 1, run=write)  # This compiles, and solves the game.
        # The release writes last, so both then read its log.
        yield compared(
            f"`simulate --log`, {ROUNDS:,} rounds of {name}", both(name, ROUNDS, run=write)
        )
        short = both("replay", log, repeats=2)
        recall = both("replay", log, "--round", ROUNDS // 2, repeats=3)
        view = both(AT_THE_TABLE, "replay", log, "--view", run=python, repeats=2)
        yield compared("`replay` of that log", short, SLOWEST_REPLAY)
        yield compared("`replay --round`", recall, SLOWEST_REPLAY)
        yield compared("`replay --view`", view, SLOWEST_REPLAY)
        yield compared("`play --log`", both(name, run=play_on_a_copy, repeats=2), SLOWEST_REPLAY)

    write(name, 10 * ROUNDS)
    long = both("replay", log)
    work = f"`replay`, {10 * ROUNDS:,} rounds of {name}"
    yield compared(work, long, SLOWEST_REPLAY, more=growth(long, short))
