"""What an audit asks across rounds, and which of a history's rounds can answer."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from certification.account import narrowing
from certification.family import family_of
from certification.findings import Finding
from certification.histories.as_rounds import as_rounds
from certification.histories.fairness.sequence import negligible
from certification.ingest.remarks import ERROR_CELL
from certification.maths.analysis import SolveOptions
from certification.results.audit import ReturnInBand
from certification.results.battery import JudgedTest
from certification.results.fairness import FairnessSummary
from certification.rounds import BY, UNNAMED, Flags, Integers, Names, Rounds
from certification.wording import counted
from specs.model import Spec

if TYPE_CHECKING:
    from certification.histories.fairness.dealing import Dealing

_NO_NAME = re.compile(rf"{ERROR_CELL.pattern}|\W+|[0-9][.,][0-9]+E\+[0-9]+")

LEAST_ROUNDS = 1_000
A_SOUND_EXPORT = "Obtain an export that has every round whole, with its cards in the order dealt."


class Fairness(NamedTuple):
    findings: list[Finding]
    tests: list[JudgedTest]
    returns: list[ReturnInBand]
    detectable_rtp_loss: float | None = None
    summary: FairnessSummary | None = None


class Sample(NamedTuple):
    """The rounds to test."""

    mask: Flags
    usable: Flags
    """Those and the voids."""
    slack: int = 0
    """The rounds that had to be left out. Any count may be wrong by so many."""
    why_only_deals: str = ""
    is_quick: bool = False
    """Whether the user has asked for the slow solves to be left out."""

    @property
    def rows(self) -> Integers:
        return np.flatnonzero(self.mask)

    @property
    def only_deals(self) -> bool:
        return bool(self.why_only_deals)


class _NoSample(NamedTuple):
    why: str
    is_short: bool = False
    """A short history may pass on its payouts. One that is long enough has to be tested."""

    def fairness(
        self, asked: dict[str, str], tests: list[JudgedTest], failures: list[Finding]
    ) -> Fairness:
        """`tests` are those that are exact at any size, and `failures` what they found."""
        findings, failed = list(failures), {finding.id for finding in failures}
        for question, subject in asked.items():
            check, message = f"history.{question}", f"{subject}: {self.why}."
            if check not in failed:
                unanswered = Finding(check, "not_assessed", message, A_SOUND_EXPORT)
                findings.append(narrowing(check, message) if self.is_short else unanswered)
        power = f"The fairness of the cards was not tested: {self.why}."
        if tests:
            power = (
                "The cards were tested only for repeated rounds, a card that keeps coming and voids"
                f" of wins. A fuller test could not be made: {self.why}."
            )
        return Fairness(findings, tests, [], None, FairnessSummary(rounds=0, power=power))


def fairness_of(
    spec: Spec,
    rounds: Any,
    options: SolveOptions,
    jobs: int | None = 1,
    files: Sequence[str] = (),
    is_an_extract: bool = False,
) -> Fairness:
    """The maths is loaded only if there is random play to test."""
    rounds = as_rounds(spec, rounds)
    asked = {
        "deal": "The dealt cards",
        **family_of(spec).part("subjects").subjects(spec),
        "adaptation": "Results against what was known beforehand",
        "thinned": "The lines that winners reach",
        "near_misses": "Near misses",
        "repeats": "Repeated rounds",
        "voids": "Whether voids fall on winning rounds",
        "return": "The return",
    }
    usable = rounds.readable & ~rounds.forced
    sample = _sample_of(rounds, usable)
    if isinstance(sample, _NoSample) and not (usable & rounds.dealt).any():
        return sample.fairness(asked, [], [])
    from certification.histories.fairness.rare_voids import rare_voids
    from certification.histories.fairness.short_history import exact_tests

    dealing = family_of(spec).part("fairness").dealing(spec, options)
    if isinstance(sample, _NoSample):
        fairness = sample.fairness(asked, *exact_tests(dealing, rounds, usable, asked))
    else:
        why_only_deals = sample.why_only_deals or dealing.why_only_deals(rounds)
        sample = sample._replace(why_only_deals=why_only_deals, is_quick=not options.slow_solve)
        fairness = _of_a_sample(dealing, rounds, sample, asked, spec, jobs)
    fairness.findings.extend(rare_voids(dealing, rounds, usable, files, is_an_extract))
    if forced := int((rounds.forced & ~rounds.void).sum()):
        message = (
            f"The cards of {counted(forced, 'round')}: the history says that they were forced."
        )
        fairness.findings.append(narrowing("history.forced", message))
    if unplayed := int((usable & rounds.void & ~rounds.played).sum()):
        message = (
            f"Whether {counted(unplayed, 'void')} would have won: too few of"
            " their cards or choices are recorded."
        )
        fairness.findings.append(narrowing("history.voids.unplayed", message))
    return fairness


def _of_a_sample(
    dealing: "Dealing",
    rounds: Rounds,
    sample: Sample,
    asked: dict[str, str],
    spec: Spec,
    jobs: int | None,
) -> Fairness:
    from certification.histories.fairness.renumbering import judged_in_order
    from certification.histories.fairness.verdicts import judge

    if why_not := _why_players_cannot_be_used(rounds, sample.mask):
        rounds = rounds.having({"player": Names(np.full(len(rounds), UNNAMED, np.int32), [])})
    elif 0 < (are_named := rounds.player.codes != UNNAMED)[sample.mask].mean() < 1:
        # Rounds with no name are no one player's, but a cheat could hide among them.
        named = Names(are_named.astype(np.int32), ["not named", "named"])
        rounds = rounds.having({BY + "the player": named})
    judge_in = partial(judge, dealing, rounds, sample, asked, spec.currency.format, jobs)
    fairness = judged_in_order(judge_in, dealing, rounds, sample.rows)
    if why_not:
        message = f"Whether the deal depends on the player: {why_not}."
        remedy = "Obtain an export with the player of each round."
        fairness.findings.append(
            Finding("history.adaptation.players", "not_assessed", message, remedy)
        )
    return fairness


def _why_players_cannot_be_used(rounds: Rounds, tested: Flags) -> str:
    codes, names = rounds.player.codes[tested], rounds.player.names
    named, paid = codes != UNNAMED, rounds.paid_minor[tested] > 0
    # If the player was joined in from a table of payouts, a name reveals the result.
    if named.any() and not named.all() and paid[named].all():
        return "only rounds that paid name their player"
    errors = [code for code, name in enumerate(names) if _NO_NAME.fullmatch(name)]
    if not negligible(lost := int(np.isin(codes, errors).sum()), len(codes)):
        return f"in {counted(lost, 'round')} it is masked, rounded or an error cell"
    return ""


def _sample_of(rounds: Rounds, usable: Flags) -> Sample | _NoSample:
    """What is left when many rounds are dropped may be biased."""
    complete = ~rounds.forced & ~rounds.void
    flawed = complete & (~rounds.readable | rounds.faulty)
    played, dealt = (usable & complete & x for x in (rounds.played, rounds.dealt))
    unplayed, undealt = (int((flawed & ~x).sum()) for x in (played, dealt))
    if (count := int(dealt.sum())) < LEAST_ROUNDS:
        why = f"it needs {LEAST_ROUNDS:,} rounds of random play, and has {count:,}"
        return _NoSample(why, is_short=True)
    if negligible(unplayed, count) and played.sum() >= LEAST_ROUNDS - unplayed:
        return Sample(played, usable, unplayed)
    biased = (
        f"{counted(unplayed, 'round')} could not be read or played through, and the rest may be"
        " a biased remainder"
    )
    return (
        Sample(dealt, usable, undealt, biased) if negligible(undealt, count) else _NoSample(biased)
    )
