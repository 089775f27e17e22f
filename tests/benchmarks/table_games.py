from tests.benchmarks.harness import both, compared

GAMES = (
    *("three-card-poker", "let-it-ride", "mississippi-stud", "caribbean-stud"),
    *("casino-holdem", "ultimate-texas-holdem"),
)
ROUNDS = 10**8


def rows(folder):
    for name in GAMES:
        both("simulate", name, "--rounds", 1)  # This compiles, and solves the game.
        yield compared(f"PAR sheet of {name}", both("math", name, "--no-cache", repeats=2))
        costs = both("simulate", name, "--rounds", ROUNDS, "--seed", "bench")
        yield compared(f"Simulate {ROUNDS:,} rounds of {name}", costs, rounds=ROUNDS)
