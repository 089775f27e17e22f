"""Statistical tests of the games' shuffles. All the tests of one run are one family."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass

from certification.findings import Finding
from certification.wording import listed
from rng.battery.decks import DECK_TESTS, Decks, decks_needed
from rng.battery.family import holm
from rng.bulk import shuffles
from rng.keys import seed_key
from specs.standard import Standard

Shuffler = Callable[[str, int, int], Decks]
"""From a seed, a number of decks and a deck size."""

_OUTRIGHT = 1e-9


@dataclass(frozen=True)
class _Result:
    game: str
    test: str
    sample: int
    decks: int
    statistic: float
    p_value: float
    adjusted_p_value: float


def _our_shuffles(seed: str, count: int, size: int) -> Decks:
    return shuffles(seed_key(seed), 1, count, size)


def check_shuffles(
    deck_sizes: Mapping[str, int],
    seed: str,
    count: int,
    standard: Standard,
    shuffler: Shuffler = _our_shuffles,
) -> dict[str, Finding]:
    """One finding for each game."""
    if count < (needed := decks_needed(max(deck_sizes.values()))):
        message = f"{count:,} shuffles are too few to judge: {needed:,} are needed."
        return dict.fromkeys(deck_sizes, Finding("rng.shuffles", "inconclusive", message))

    def test_sample(sample: int) -> list[_Result]:
        tested = []
        for game, size in deck_sizes.items():
            decks = shuffler(f"{seed}/{game}/shuffles/{sample}", count, size)
            tested += [(game, name, test(decks)) for name, test in DECK_TESTS.items()]
        adjusted = holm([statistic.p_value for _, _, statistic in tested])
        return [
            _Result(game, name, sample, count, *statistic, p_value)
            for (game, name, statistic), p_value in zip(tested, adjusted, strict=True)
        ]

    alpha = (100 - standard.confidence_percent) / 100
    results = test_sample(1)
    failed = [result for result in results if result.p_value < _OUTRIGHT]
    if any(x.adjusted_p_value <= alpha and x not in failed for x in results):
        again = test_sample(2)
        failed += [
            second
            for first, second in zip(results, again, strict=True)
            if max(first.adjusted_p_value, second.adjusted_p_value) <= alpha and first not in failed
        ]
        results += again
    rule = (
        f"All tests of the run are judged together at {standard.confidence_percent}% (Holm). A test"
        f" fails at once below p = {_OUTRIGHT:g}, or else if one fresh sample rejects it again."
        f" A fair shuffle needs that second sample at most once in {1 / alpha:,.0f} runs, and fails"
        f" at most about once in {1 / alpha**2:,.0f}. A fault that one sample finds with"
        " probability q is reported with probability at least q squared."
    )
    return {game: _finding(game, size, results, failed, rule) for game, size in deck_sizes.items()}


def _finding(
    game: str, size: int, results: list[_Result], failed: list[_Result], rule: str
) -> Finding:
    own = [result for result in results if result.game == game]
    evidence = {"tests": [asdict(result) for result in own]}
    sample = f"{own[0].decks:,} shuffles of {size} cards"
    if faults := [f"{x.test} (p = {x.p_value:.2g})" for x in failed if x.game == game]:
        message = f"{sample} are not random: they fail {listed(faults)}."
        return Finding("rng.shuffles", "fail", message, "Mend the shuffle.", rule, evidence)
    message = f"{sample} pass the chi-square and runs tests."
    if own[-1].sample > 1:
        message += " The run's first sample raised an alarm, so a second was tested."
    return Finding("rng.shuffles", "pass", message, "", rule, evidence)
