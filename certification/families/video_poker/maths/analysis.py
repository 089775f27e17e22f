"""All the exact figures of a video poker spec. A solve is quicker than a cache would be."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property, partial
from itertools import product

from msgspec.structs import asdict

from certification.analysis.maths.offered import BetOutcomes, at_any_stake
from certification.analysis.maths.par import figures_of_odds, top_award_of_odds
from certification.analysis.maths.wager import Odds, exact
from certification.core.interface.analysis import (
    Analysis,
    LowestReturn,
    Measure,
    OfferedWager,
    TopAward,
    WagerTraits,
)
from certification.core.interface.assumptions import WagerInputs
from certification.core.interface.declared import CEILINGS, FLOORS, Comparison, claim_of
from certification.core.interface.solve_options import SolveOptions
from certification.core.results.par import ParSheet, WagerFigures
from certification.core.wording import percent
from certification.families.video_poker.figures import (
    WORST_BET,
    BaseGameFigures,
    ConfigurationFigures,
    HandCountFigures,
    JackpotFigures,
    PriceFigures,
    VideoPokerSheet,
)
from certification.families.video_poker.maths.base_game import BaseGame, break_even_meter_minor
from certification.families.video_poker.maths.bets import OfferedBet, OfferedBets
from certification.families.video_poker.maths.double import double_odds
from certification.families.video_poker.maths.offered import offered_base_game
from specs.families.video_poker.rules import JackpotRules, VideoPokerRules
from specs.model import DeclaredReturn, Spec, Value
from specs.settings import show_counts, with_values

_BASE_RULES = ("hold.", "draw.", "pay.", "jackpot.", "ranking.")
_BASE_SETTINGS = ("base.", "min_hold")
_JACKPOT_SETTINGS = ("jackpot_floor_minor", "jackpot_share", "price_max_minor", "hands_", "coins_")
_DOUBLE = WagerTraits("double", WagerInputs(("double_tie", "double_multiplier"), ("double.",)))


class VideoPokerAnalysis(Analysis):
    def __init__(self, spec: Spec, hands: int | None = None, coins: int | None = None) -> None:
        self.rules = VideoPokerRules.of(spec)
        self.hands = hands or self.rules.hands_min
        self.coins = coins or self.rules.coins_max
        self.bets = OfferedBets(spec)
        wagers = {
            "base": WagerTraits("main", WagerInputs(_base_settings(spec, self.rules), _BASE_RULES))
        }
        if self.rules.double:
            wagers["double"] = _DOUBLE
        self.spec, self.wagers = spec, wagers

    def base(
        self, hands: int, price_minor: int | None = None, coins: int | None = None
    ) -> BaseGame:
        bet = self.bets.at_top_price(coins or self.coins, hands)
        return self.bets.game(bet._replace(price_minor=price_minor or bet.price_minor))

    def odds(self, wager: str) -> Odds:
        if wager == "double" and self.rules.double:
            return double_odds(self.rules.double)
        return self.base(self.hands).odds

    def rtp(self, measure: str) -> Fraction:
        if measure == WORST_BET:
            return self.bets.rtp(self.bets.worst())
        return self.odds(measure).rtp

    def rtp_under(self, setting: str, value: Value, measure: str) -> Fraction:
        changed = with_values(self.spec, {setting: value})
        return VideoPokerAnalysis(changed, self.hands, self.coins).rtp(measure)

    def measure_of(self, reading: str) -> Measure:
        if reading == "rounding":  # The top price seldom leaves anything to round.
            return Measure(WORST_BET, "base")
        wager = "double" if reading == "double_tie" else "base"
        return Measure(wager, wager)

    def lowest_return(self, wager: str) -> LowestReturn:
        worst = self.bets.worst()
        if (lowest := self.bets.rtp(worst)) == self.rtp(wager):
            return LowestReturn(lowest, lowest)
        detail = f", and {percent(lowest)} on its worst bet, {self.bets.in_words(worst)}"
        remedy = "Raise the pays of that bet, or withdraw it."
        return LowestReturn(lowest, lowest, detail, remedy)

    def top_award(self, wager: str) -> TopAward:
        """The rarest, where the coins change it."""
        games = (self.base(self.hands, coins=coins) for coins in reversed(self.rules.coin_counts))
        awards = [top_award_of_odds(self.spec, game.odds) for game in games]
        return min(awards, key=lambda award: award.chance)

    def compare(self, declared: DeclaredReturn) -> Comparison:
        """At a bet where the figure is wrong, if it covers any."""
        bets = self.bets.covered_by(declared)
        if (claim := claim_of(declared)) in (*FLOORS, *CEILINGS):
            # A bound is a claim about the worst bets, or the best.
            rtps = {bet: self._declared_rtp(declared, bet) for bet in bets}
            extreme = min(rtps.values()) if claim in FLOORS else max(rtps.values())
            bets = [bet for bet in bets if rtps[bet] == extreme]
        comparisons = [Comparison(declared, self._declared_rtp(declared, bet)) for bet in bets]
        if len({each.agrees for each in comparisons}) == 1:
            # They all stand or fall together, so the first speaks for them.
            bet, rtp, scope = bets[0], comparisons[0].rtp, self._scope(declared, bets)
        else:
            place = [each.agrees for each in comparisons].index(False)
            bet, rtp, scope = bets[place], comparisons[place].rtp, self.bets.in_words(bets[place])
        if self.bets.prizes(bet).jackpot_line is not None:
            scope += ", with the jackpot at its floor"
            scope += " and contributions added" * declared.with_contributions
        return Comparison(declared, rtp, scope)

    def _declared_rtp(self, declared: DeclaredReturn, bet: OfferedBet) -> Fraction:
        rtp = self.bets.rtp(bet)
        if declared.with_contributions:
            rtp += self._contributions(bet)
        return rtp

    def _scope(self, declared: DeclaredReturn, bets: list[OfferedBet]) -> str:
        """The bets that a figure covers, in words. Of those that differ, the first is named."""
        first, rules = bets[0], self.rules
        alike = [bet for bet in bets if self.bets.rtp(bet) == self.bets.rtp(first)]
        if len(alike) < len(bets) or declared.prices_minor or declared.currency:
            more = f" (one of {len(bets):,} bets covered)" if len(bets) > 1 else ""
            return self.bets.in_words(first) + more
        coins_words = _counted({bet.coins for bet in bets}, "coin") if rules.coins_max > 1 else ""
        if self.bets.prizes(first).jackpot_line is None:
            return coins_words
        hands_words = _counted({bet.hands for bet in bets}, "hand")
        return f"{' of '.join(filter(None, [hands_words, coins_words]))} at the top price"

    def bets_covered(self, declared: DeclaredReturn) -> set[Hashable]:
        return {(bet, declared.with_contributions) for bet in self.bets.covered_by(declared)}

    def undeclared(self) -> str:
        covered = {bet.coins for x in self.spec.declared_rtp for bet in self.bets.covered_by(x)}
        if not (left := set(self.rules.coin_counts) - covered):
            return ""
        lowest = min(self.bets.rtp(self.bets.at_top_price(coins, self.hands)) for coins in left)
        return f"{_counted(left, 'coin')}, where the return is as low as {percent(lowest)}"

    def figures(self, wager: str) -> WagerFigures:
        of_one_hand = figures_of_odds(self, wager, self.odds(wager), self.coins)
        if wager == "double":
            return of_one_hand
        return BaseGameFigures(
            **asdict(of_one_hand) | asdict(self._hand_count(self.hands)),
            hand_counts=[self._hand_count(hands) for hands in self.rules.hand_counts],
            jackpot=self._jackpot(self.rules.jackpot) if self.rules.jackpot else None,
            coins=self.coins if self.rules.coins_max > 1 else None,
            configurations=self._configurations,
        )

    def offered(self, wager: str) -> OfferedWager:
        if wager == "double" and (double := self.rules.double):
            wins_minor = range(1, max(1, double.win_max_minor // double.multiplier) + 1)
            outcomes_at = partial(BetOutcomes.of, double_odds(double))
            return at_any_stake(self, wager, outcomes_at, stakes_minor=wins_minor)
        return offered_base_game(self.rules)

    def extended(self, sheet: ParSheet) -> VideoPokerSheet:
        configurations = self._configurations if "base" in sheet.wagers else []
        return VideoPokerSheet(**asdict(sheet), configurations=configurations)

    @cached_property
    def _configurations(self) -> list[ConfigurationFigures]:
        configurations = []
        for coins, hands in product(self.rules.coin_counts, self.rules.hand_counts):
            rtp, others = self.bets.rtp(self.bets.at_top_price(coins, hands)), []
            for bet in self.bets.at_every_price(coins, hands):
                if (own := self.bets.rtp(bet)) != rtp:
                    currency = self.spec.currencies()[bet.currency]
                    price = currency.format(bet.price_minor)
                    figures = float(own), exact(own)
                    others.append(PriceFigures(bet.currency, bet.price_minor, price, *figures))
            configurations.append(
                ConfigurationFigures(coins, hands, float(rtp), exact(rtp), others)
            )
        return configurations

    def _hand_count(self, hands: int) -> HandCountFigures:
        game = self.base(hands)
        variance = game.round_variance / hands
        return HandCountFigures(
            hands=hands,
            rtp=float(game.odds.rtp),
            rtp_exact=exact(game.odds.rtp),
            variance=float(variance),
            variance_exact=exact(variance),
            covariance=float(game.covariance),
            round_variance=float(game.round_variance),
        )

    def _jackpot(self, jackpot: JackpotRules) -> JackpotFigures:
        bet = self.bets.at_top_price(self.coins, self.hands)
        game = self.bets.game(bet)
        return JackpotFigures(
            floor_minor=jackpot.floor_minor,
            cycle_rounds=float(1 / game.jackpot_chance) if game.jackpot_chance else None,
            break_even_meter_minor=break_even_meter_minor(self.rules, self.hands, self.coins),
            rtp_with_contributions=float(game.odds.rtp + self._contributions(bet)),
        )

    def _contributions(self, bet: OfferedBet) -> Fraction:
        """None of them comes back to a bet that cannot win the jackpot."""
        if self.rules.jackpot is None or self.bets.prizes(bet).jackpot_line is None:
            return Fraction()
        return Fraction(self.rules.jackpot.contribution_basis_points, 10_000)


def analysis(spec: Spec, options: SolveOptions) -> Analysis:
    return VideoPokerAnalysis(spec, options.hands, options.coins)


def _base_settings(spec: Spec, rules: VideoPokerRules) -> tuple[str, ...]:
    """How the names begin of the values that the returns of the base game rest on."""
    settings = list(_BASE_SETTINGS)
    if rules.jackpot:
        settings += _JACKPOT_SETTINGS
    if any(isinstance(line.pay, tuple) for line in rules.pay_table):
        settings.append("coins_")
    if not rules.has_whole_pays:
        settings += ["rounding", "price_", "coins_"]
    codes = [other.currency.code for other in spec.other_currencies]
    return (*settings, *(f"{code}.{name}" for code in codes for name in settings))


def _counted(counts: set[int], noun: str) -> str:
    return f"{show_counts(sorted(counts))} {noun}{'' if counts == {1} else 's'}"
