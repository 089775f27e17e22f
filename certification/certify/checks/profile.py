"""What a run was held to, so that a lesser one cannot pass for the real thing."""

from collections.abc import Iterator

from certification.certify.checks.subject import FULL, LEFT_OUT, QUICK, Game
from certification.core.family import layout_of
from certification.core.findings import Finding
from certification.core.results.certification import Profile, Thresholds
from certification.core.wording import listed
from specs.standard import Standard, bundled_standards, earlier_standards


def profile_of(standard: Standard) -> Profile:
    thresholds = Thresholds(
        standard.minimum_rtp_percent,
        standard.side_bets_alone,
        standard.double_rtp_percent,
        standard.top_award_once_in,
    )
    release = next((x for x, shipped in earlier_standards() if shipped == standard), "")
    bundled = bool(release) or standard in bundled_standards()
    return Profile(standard.id, standard.title, bundled, thresholds, release, standard.leaves_out)


def borrowed_name(game: Game) -> Iterator[Finding]:
    standard = game.run.standard
    if profile_of(standard).bundled:
        return
    for bundled in bundled_standards():
        if standard.id == bundled.id or standard.title == bundled.title:
            yield Finding(
                "run.standard",
                "inconclusive",
                f"The standard has the name of {bundled.id}, but not its thresholds and clauses.",
                "Use the bundled profile, or give this one an id and a title of its own.",
            )


def quick(game: Game) -> Iterator[Finding]:
    if game.run.quick:
        solves = filter(None, [layout_of(game.spec).slow_solve])
        left_out = listed([*solves, "the simulation", "the battery's proof of power"])
        message = (
            f"--quick left out {left_out}. It tested {QUICK.deals:,} of the usual"
            f" {FULL.deals:,} deals for each use, and replayed {QUICK.logged_rounds:,} of"
            f" {FULL.logged_rounds:,} rounds."
        )
        yield Finding("run.quick", "inconclusive", message, LEFT_OUT)
