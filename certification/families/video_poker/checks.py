"""Video poker's own checks: its double, its jackpot's reset, and its ladder of bets."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from certification.certify.checks.claims import resting_on
from certification.certify.checks.odds import fall_finding, fall_limits
from certification.certify.checks.returns import no_double
from certification.certify.checks.subject import Check, Game
from certification.core.findings import Finding
from certification.core.wording import percent
from certification.families.video_poker.maths.bets import OfferedBet, OfferedBets
from certification.families.video_poker.maths.double import double_odds
from game.families.video_poker.jackpot import share
from specs.families.video_poker.rules import VideoPokerRules
from specs.pays import JACKPOT, column_of
from specs.settings import in_every_currency

_TIES = {"win": "wins", "push": "pushes", "lose": "loses"}


def double_return(game: Game) -> Iterator[Finding]:
    double = VideoPokerRules.of(game.spec).double
    required_percent = game.run.standard.double_rtp_percent
    if double is None or required_percent is None:
        yield from no_double(game)
        return
    required = Fraction(required_percent, 100)
    rtp = double_odds(double).rtp
    mend = "Make a win pay even money, and a tie a push."
    if double_odds(replace(double, tie="push")).rtp == required:
        mend = "Make a tie a push."
    finding = Finding(
        "rtp.double",
        "pass" if rtp == required else "fail",
        f"The double returns {percent(rtp)}, as a tie {_TIES[double.tie]}. It must return"
        f" {required_percent}%.",
        "" if rtp == required else mend,
        f"Fails unless the return is exactly {required_percent}%.",
        {"rtp": float(rtp)},
    )
    yield resting_on(finding, game.analysis.assumed_inputs("double"))


def jackpot_reset(game: Game) -> Iterator[Finding]:
    """Only a win of less than the whole meter leaves anything that a reset could lose."""
    rules, check = VideoPokerRules.of(game.spec), "rules.jackpot_reset"
    if (jackpot := rules.jackpot) is None:
        return
    line = next(line for line in rules.pay_table if line.id == jackpot.line)
    coins = min(x for x in rules.coin_counts if column_of(line.pay, x) == JACKPOT)
    bet, full_bet = share(rules, jackpot, rules.prices_minor[0] * coins, rules.hands_min)
    rule = "Fails if a reset can take more from the meter than the winner is paid."
    if jackpot.reset == "to_floor" and bet < full_bet and jackpot.contribution_basis_points:
        message = (
            f"Any win resets the jackpot to {rules.currency.format(jackpot.floor_minor)}, though"
            f" the smallest bet wins only {percent(bet / full_bet)} of it. The contributions that"
            " were not paid out are lost."
        )
        yield Finding(check, "fail", message, "Carry what is left over to the next jackpot.", rule)
    else:
        finding = Finding(check, "pass", "The jackpot's reset loses no contribution.", "", rule)
        is_assumed = game.spec.readings["jackpot_reset"].basis == "assumed"
        yield resting_on(finding, ["jackpot_reset"] if is_assumed else [])


def falls(game: Game) -> Iterator[Finding]:
    """Along every way of raising the bet, by one price, coin or hand at a time."""
    if (limits := fall_limits(game.run.standard)) is None:
        return
    bets, steepest = OfferedBets(game.spec), Fraction()
    fallen: dict[OfferedBet, Fraction] = {}
    for spec in in_every_currency(game.spec):
        rules = VideoPokerRules.of(spec)
        ladders = rules.prices_minor, rules.coin_counts, rules.hand_counts
        for rungs in product(*ladders):
            bet = OfferedBet(spec.currency.code, *rungs)
            fallen[bet] = Fraction()
            for axis, ladder in enumerate(ladders):
                if place := ladder.index(rungs[axis]):
                    lower = [*rungs[:axis], ladder[place - 1], *rungs[axis + 1 :]]
                    smaller = OfferedBet(bet.currency, *lower)
                    fall = max(Fraction(), bets.rtp(smaller) - bets.rtp(bet))
                    steepest = max(steepest, fall)
                    fallen[bet] = max(fallen[bet], fallen[smaller] + fall)
    worst = max(fallen, key=fallen.__getitem__)
    found = "the return does not fall as the bet rises"
    if steepest:
        found = (
            f"the return falls by {float(100 * steepest):.3f} points at most in one step, and by"
            f" {float(100 * fallen[worst]):.3f} in all on the way to {bets.in_words(worst)}"
        )
    is_allowed = steepest <= limits[0] or fallen[worst] <= limits[1]
    yield fall_finding(game, "base", "pass" if is_allowed else "fail", found)


CHECKS: dict[str, Check] = {
    "rtp.double": double_return,
    "rtp.falls": falls,
    "rules.jackpot_reset": jackpot_reset,
}
