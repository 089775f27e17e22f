"""What an audit asks across rounds, and the tests that a history of its size can be given."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from certification.audit.fairness.findings import Fairness, without_a_sample
from certification.audit.fairness.sample import NoSample, Sample, negligible, sample_of
from certification.core.account import narrowing
from certification.core.family import layout_of, null_model_of
from certification.core.findings import Finding
from certification.core.interface.odds import NullModel
from certification.core.interface.rounds import BY, UNNAMED, Flags, Names, Rounds, TimeDoubt
from certification.core.interface.solve_options import SolveOptions
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.remarks import ERROR_CELL
from specs.model import Spec

_NO_NAME = re.compile(rf"{ERROR_CELL.pattern}|\W+|[0-9][.,][0-9]+E\+[0-9]+")


def questions_of(spec: Spec) -> dict[str, str]:
    """Each has a finding, which begins with these words."""
    return {
        "deal": "The dealt cards",
        **layout_of(spec).fairness_subjects,
        "adaptation": "Results against what was known beforehand",
        "thinned": "The lines that winners reach",
        "near_misses": "Near misses",
        "repeats": "Repeated rounds",
        "voids": "Whether voids fall on winning rounds",
        "return": "The return",
    }


def fairness_of(
    spec: Spec,
    spool: Spool,
    scratch: Scratch,
    options: SolveOptions,
    files: Sequence[str] = (),
    is_an_extract: bool = False,
    time_doubt: TimeDoubt | None = None,
) -> Fairness:
    """The spool has the columns of `Rounds`, and each round's `round_id`."""
    rounds = Rounds(spool.take(np.arange(len(spool))), time_doubt)
    # A long fair file could hide a short rigged one, even where nothing gives their order.
    if files[1:]:
        rounds = rounds.having({BY + "the file": Names(rounds.file, files)})
    questions, usable = questions_of(spec), rounds.readable & ~rounds.forced
    sample = sample_of(rounds, usable)
    if isinstance(sample, NoSample) and not (usable & rounds.dealt).any():
        return without_a_sample(sample, questions, [], [])

    # These load numba, which a history with no random play should not wait for.
    from certification.audit.fairness.rare_voids import rare_voids
    from certification.audit.fairness.short_history import exact_tests

    model = null_model_of(spec, options)
    if isinstance(sample, NoSample):
        tests, failures = exact_tests(model, rounds, usable, questions)
        fairness = without_a_sample(sample, questions, tests, failures)
    else:
        fairness = _of_a_sample(model, rounds, sample, questions, options)
    fairness.findings.extend(rare_voids(model, rounds, usable, files, is_an_extract))
    fairness.findings.extend(_not_tested(rounds, usable))
    return fairness


def _not_tested(rounds: Rounds, usable: Flags) -> Iterator[Finding]:
    if forced := int((rounds.forced & ~rounds.void).sum()):
        message = (
            f"The cards of {counted(forced, 'round')}: the history says that they were forced."
        )
        yield narrowing("history.forced", message)
    if unplayed := int((usable & rounds.void & ~rounds.played).sum()):
        message = (
            f"Whether {counted(unplayed, 'void')} would have won: too few of"
            " their cards or choices are recorded."
        )
        yield narrowing("history.voids.unplayed", message)


def _of_a_sample(
    model: NullModel,
    rounds: Rounds,
    sample: Sample,
    questions: dict[str, str],
    options: SolveOptions,
) -> Fairness:
    from certification.audit.fairness.renumbering import judged_in_order
    from certification.audit.fairness.verdicts import judge

    if why_not := _why_players_cannot_be_used(rounds, sample.mask):
        rounds = rounds.having({"player": Names(np.full(len(rounds), UNNAMED, np.int32), [])})
    elif 0 < (are_named := rounds.player.codes != UNNAMED)[sample.mask].mean() < 1:
        # Rounds with no name are no one player's, but a cheat could hide among them.
        named = Names(are_named.astype(np.int32), ["not named", "named"])
        rounds = rounds.having({BY + "the player": named})
    judge_in = partial(judge, model, rounds, sample, questions, options)
    fairness = judged_in_order(judge_in, model, rounds, sample.rows)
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
