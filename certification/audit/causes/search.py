"""The search for the smallest changes that explain the wrong rounds.

Every change is tried on a few wrong rounds, those that mend one on the whole sample, and the best
on all the rounds. The search then goes on from that change, for the wrong rounds that are left.
"""

from dataclasses import dataclass
from typing import Generic

from certification.audit.causes.changes import Case, Change, Theory, changes_of_rules
from certification.audit.causes.proof import MOST_WRONG, Cause, Evidence, borne_out
from certification.audit.causes.rivals import ROUNDS_FOR_A_HABIT, other_wagers
from certification.audit.causes.tally import Effect, Tally

MOST_CAUSES = 4
_FIRST_TRIED, _MOST_KEPT = 12, 24
_MENDED_FOR_EACH_BROKEN = 10
"""Two faults may cancel in a round, which the change for either one then seems to break."""
_LEAST_IF_BROKEN, _SHARE_IF_BROKEN = 5, 0.8
"""A change that other rounds belie may hold in a part of the history, if it mends so many."""


@dataclass
class Fit(Generic[Case]):
    """A change, as far as it has been tried."""

    change: Change
    mended: list[Case]
    broken: int
    """These two are of the sample."""
    after: Tally[Case] | None = None
    effect: Effect | None = None
    reach: str = ""

    @property
    def counts(self) -> tuple[int, int]:
        if self.effect:
            return self.effect.mended, self.effect.broken
        return len(self.mended), self.broken

    @property
    def holds(self) -> bool:
        """Whether the rounds that were right agree with it."""
        mended, broken = self.counts
        return not broken if self.change.to_confirm else broken * _MENDED_FOR_EACH_BROKEN <= mended

    def is_believed(self, wrong: int) -> bool:
        mended, _ = self.counts
        if self.holds:
            return mended >= self.change.least_rounds
        is_enough = mended >= max(_LEAST_IF_BROKEN, _SHARE_IF_BROKEN * wrong)
        is_placed = bool(self.reach) or not self.effect
        return is_enough and is_placed and not self.change.to_confirm

    def merit(self) -> tuple[float, int, int]:
        """A change that is belied must mend many more to be preferred."""
        mended, broken = self.counts
        if self.holds:
            return mended - broken, 0, -self.change.size
        return mended * _SHARE_IF_BROKEN, -broken, -self.change.size


def causes_among(evidence: Evidence[Case], theory: Theory, tally: Tally[Case]) -> list[Cause[Case]]:
    return borne_out(evidence, theory, tally, _proposed(evidence, theory, tally))


def _proposed(evidence: Evidence[Case], theory: Theory, tally: Tally[Case]) -> list[Cause[Case]]:
    causes: list[Cause[Case]] = []
    while tally.sample and evidence.passes and len(causes) < MOST_CAUSES:
        last = causes[-1] if causes else None
        changes: list[Change] = []
        # Nobody is accused of another rule on the strength of a reading that is only a guess.
        if not last or last.is_a_misreading:
            changes += evidence.misreadings(theory)
        if not last or not last.is_a_misreading:
            changes += changes_of_rules(theory, tally.sample[:_FIRST_TRIED], evidence.judge_under)
        cause = _best_cause(evidence, theory, tally, changes)
        if cause is None or not _is_no_accident(cause, is_first=not causes):
            break
        cause.other_wagers = _other_wagers(evidence, theory, cause)
        causes.append(cause)
        if cause.reach:
            break
        theory, tally = cause.changes[0].theory, cause.after
    return causes


def _other_wagers(evidence: Evidence[Case], theory: Theory, cause: Cause[Case]) -> list[str]:
    change = cause.changes[0]
    is_of_one_wager = change.wager and all(x.wager == change.wager for x in cause.changes)
    if not is_of_one_wager or cause.effect.mended >= ROUNDS_FOR_A_HABIT:
        return []
    totals = [total for case in cause.mended if (total := evidence.wrong_total(theory, case))]
    return other_wagers(change, totals) if len(totals) == len(cause.mended) else []


def _is_no_accident(cause: Cause[Case], is_first: bool) -> bool:
    """Among so many changes, one may well fit a stray round or two by chance."""
    mended, (change, *_) = cause.effect.mended, cause.changes
    if is_first and mended == cause.effect.alike:
        return not change.to_confirm or not cause.after.wrong or mended > 2
    if change.to_confirm and not is_first:
        return not cause.after.wrong
    return mended >= (2 if change.size == 1 else 3)


def _best_cause(
    evidence: Evidence[Case], theory: Theory, before: Tally[Case], changes: list[Change]
) -> Cause[Case] | None:
    judge = evidence.judge_under(theory)
    right = [case for case in evidence.right if not judge(case)]
    fits = _fits(evidence, before.sample[:MOST_WRONG], right, changes)
    on_the_sample = {id(fit): fit.merit() for fit in fits}
    best: Fit[Case] | None = None
    belying: list[Case] = []
    has_missed = False
    for fit in fits:
        if not evidence.passes:
            break
        if has_missed and not fit.holds and evidence.passes <= MOST_CAUSES:
            continue
        if best and best.holds:
            is_a_rival = on_the_sample[id(fit)][:2] == on_the_sample[id(best)][:2]
            if not (is_a_rival and _is_worth_a_pass(evidence, fit, best)):
                continue
        if fit.holds and any(map(evidence.judge_under(fit.change.theory), belying)):
            on_the_sample[id(fit)] = (0, 0, 0)
            continue
        fit.after = evidence.tally(fit.change.theory)
        fit.effect = Effect.between(before, fit.after)
        if fit.effect.broken and not fit.change.to_confirm:
            fit.reach = evidence.reach(fit.effect)
        if not fit.holds:
            belying += [case for case in fit.after.sample[:MOST_WRONG] if not judge(case)]
        if fit.broken and not fit.holds and not fit.reach:
            # The first such pass is given back, or a long history would have none for its causes.
            evidence.passes += not has_missed
            has_missed = True
        if fit.is_believed(fit.effect.alike) and (best is None or fit.merit() > best.merit()):
            best = fit
    if best is None or best.after is None or best.effect is None:
        return None

    cause = Cause([best.change], best.mended, best.effect, best.after, best.reach)
    for fit in fits:
        if fit.effect:
            is_equal = fit.merit()[:2] == best.merit()[:2]
        else:
            is_equal = on_the_sample[id(fit)][:2] == on_the_sample[id(best)][:2]
        # Two changes that mend different rounds are no rivals, but two causes.
        if not is_equal or list(map(id, fit.mended)) != list(map(id, best.mended)):
            continue
        if fit is not best and _is_as_likely(fit.change, cause):
            cause.changes.append(fit.change)
        elif fit is not best and _is_worth_telling(fit.change, cause.changes):
            cause.larger.append(fit.change)
        elif fit is not best:
            continue
        if fit.effect:
            cause.confirmed.append(fit.change)
    return cause


def _is_as_likely(rival: Change, cause: Cause[Case]) -> bool:
    """If a habit can be put down to either of two wagers, the rounds single out neither."""
    best = cause.changes[0]
    is_of_another = bool(best.wager) and all(x.wager != rival.wager for x in cause.changes)
    return rival.size == best.size or (is_of_another and cause.effect.mended >= ROUNDS_FOR_A_HABIT)


def _is_worth_telling(larger: Change, smallest: list[Change]) -> bool:
    """Another rule is, and so is another value. A wider change to the same rule adds nothing."""
    if larger.to_confirm:
        return False
    return all(x.rule != larger.rule for x in smallest) or larger.name in [x.name for x in smallest]


def _is_worth_a_pass(evidence: Evidence[Case], rival: Fit[Case], best: Fit[Case]) -> bool:
    """The last pass is kept for a rival that may do better, or for another cause."""
    if rival.change.size > best.change.size and rival.change.rule == best.change.rule:
        is_told = False
    else:
        is_told = evidence.passes > MOST_CAUSES - 1
    left = best.after.sample[:MOST_WRONG] if best.after else []
    return is_told or not all(map(evidence.judge_under(rival.change.theory), left))


def _fits(
    evidence: Evidence[Case], wrong: list[Case], right: list[Case], changes: list[Change]
) -> list[Fit[Case]]:
    """Those that the sample allows, the best first."""
    hopeful = []
    for change in changes:
        judge = evidence.judge_under(change.theory)
        if mended := [case for case in wrong[:_FIRST_TRIED] if not judge(case)]:
            mended += [case for case in wrong[_FIRST_TRIED:] if not judge(case)]
            hopeful.append((Fit(change, mended, 0), judge))
    hopeful.sort(key=lambda each: each[0].merit(), reverse=True)

    fits: list[Fit[Case]] = []
    for fit, judge in hopeful:
        best = max((each.merit() for each in fits if each.holds), default=(0,))
        if len(fits) == _MOST_KEPT or 2 * len(fit.mended) < best[0]:
            break
        for case in right:
            if judge(case):
                fit.broken += 1
                if not fit.is_believed(len(wrong)):
                    break
        if fit.is_believed(len(wrong)):
            fits.append(fit)
    return sorted(fits, key=Fit.merit, reverse=True)
