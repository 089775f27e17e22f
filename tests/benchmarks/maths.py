from itertools import count

from certification.families.video_poker.maths.base_game import solve
from specs.families.video_poker.rules import VideoPokerRules
from tests.benchmarks.harness import Row, both, compared, seconds_for
from tests.support import spec


def rows(folder):
    for name in ("deuces-wild", "jacks-or-better", "double-double-bonus", "joker-poker"):
        yield compared(f"PAR sheet of {name}", both("math", name, "--no-cache", repeats=4))

    pays = count(100)

    def another_table():
        solve(VideoPokerRules.of(spec("deuces-wild", {"base.four_deuces": next(pays)})))

    milliseconds = seconds_for(another_table, repeats=30) * 1000
    yield Row("Each further pay table in one process", f"{milliseconds:.1f} ms")

    for work, wager, repeats in (("Wild 7", "wild_7", 3), ("Wild Five's main game", "main", 2)):
        costs = both("math", "wild-five", "--wager", wager, "--no-cache", repeats=repeats)
        yield compared(work, costs)
