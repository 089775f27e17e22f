from importlib.util import find_spec

from certification.analysis.maths.boards import BIT_OF_CARD
from certification.analysis.maths.strength import strengths
from game.cards import STANDARD_DECK
from game.ranking import best_value
from rng.bulk import shuffles
from specs.model import Deck
from tests.benchmarks.harness import Row, both, compared, growth, seconds_for

ROUNDS = 2 * 10**8


def rows(folder):
    for name in ("deuces-wild", "wild-five"):
        both("simulate", name, "--rounds", 1)  # This compiles, and solves the game.
        tenth, whole = (
            both("simulate", name, "--rounds", rounds, "--seed", "bench")
            for rounds in (ROUNDS // 10, ROUNDS)
        )
        work = f"Simulate {ROUNDS:,} rounds of {name}"
        yield compared(work, whole, rounds=ROUNDS, more=growth(whole, tenth))

    sevens = shuffles(bytes(32), 1, 200_000, 52, count=7)
    boards, hands = (
        BIT_OF_CARD[sevens].sum(axis=1),
        [tuple(STANDARD_DECK[x] for x in row) for row in sevens.tolist()],
    )
    theirs = None
    if find_spec("phevaluator"):
        from phevaluator import evaluate_cards

        numbers = sevens.tolist()
        theirs = len(numbers) / seconds_for(lambda: [evaluate_cards(*row) for row in numbers])
    deck = Deck(0)
    for work, rank in (
        ("in the maths", lambda: strengths(boards)),
        ("in the engine", lambda: [best_value(x, deck) for x in hands]),
    ):
        rate = len(hands) / seconds_for(rank)
        beside = (
            f"phevaluator {theirs / 1e6:.2f} M/s: {theirs / rate:.2f} of ours"
            if theirs
            else "phevaluator is not installed"
        )
        yield Row(f"Rank seven cards {work}, one core", f"{rate / 1e6:.2f} M/s", "", None, beside)
