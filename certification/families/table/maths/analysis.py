"""All the exact figures of a table game's spec."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from certification.analysis.maths.max_payout import AtTopStakes, least_rtp_together
from certification.core.interface.analysis import (
    Analysis,
    Blend,
    LowestReturn,
    Measure,
    OfferedWager,
    TopAward,
    WagerTraits,
)
from certification.core.interface.assumptions import WagerInputs
from certification.core.interface.declared import Comparison
from certification.core.interface.solve_options import SolveOptions
from certification.core.results.par import ParSheet, WagerFigures
from certification.core.wording import percent
from certification.families.table.figures import TOP_STAKES, WORST_STAKE
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.main_game import MainGame, depends_on_play
from certification.families.table.maths.offered import offered_wager
from certification.families.table.maths.side_bets import side_bet_cases
from certification.families.table.maths.stakes import at_top_stakes, can_bind, worst_stake
from certification.families.table.maths.wager_figures import main_figures, wager_figures
from specs.families.table.rules import MAIN, TableRules, TableWager
from specs.model import DeclaredReturn, Spec, Value
from specs.pays import is_whole
from specs.settings import in_every_currency, with_values

_OF_EVERY_WAGER = ("ranking.", "deal.", "pays.", "payout.")
_OF_THE_PLAY = ("decision.", "play.", "dealer.")


def _inputs(wagers: list[TableWager], is_played: bool) -> WagerInputs:
    tables = {name: lines for wager in wagers for name, lines in wager.tables.items()}
    settings = [*(f"{name}." for name in tables), "max_payout"]
    if not all(is_whole(line.pay) for lines in tables.values() for line in lines):
        settings.append("rounding")
    rules = (*(wager.rule for wager in wagers), *_OF_EVERY_WAGER, *_OF_THE_PLAY * is_played)
    return WagerInputs(tuple(settings), rules)


class TableAnalysis(Analysis):
    def __init__(self, spec: Spec, options: SolveOptions = SolveOptions()) -> None:
        self.rules = rules = TableRules.of(spec)
        has_raises = any(decision.raises for decision in rules.decisions)
        wagers = {
            MAIN: WagerTraits("main", _inputs(rules.main_wagers, True), has_raises=has_raises)
        }
        for bet in rules.side_bets:
            is_played = depends_on_play(rules, bet)
            inputs = _inputs([bet, *rules.main_wagers * is_played], is_played)
            wagers[bet.id] = WagerTraits("side", inputs, bet.fixed_prizes)
        self.spec, self.wagers = spec, wagers
        self._options, self.game = options, MainGame(rules, options)
        self._cases: dict[str, CountedCases | None] = {}
        self._unsolved: dict[str, str] = {}

    @property
    def cached(self) -> bool:
        return self.game.cached

    def cases(self, wager: str) -> CountedCases | None:
        if wager not in self._cases:
            try:
                self._cases[wager] = self._solved(wager)
            except UnsolvedError as error:
                self._cases[wager], self._unsolved[wager] = None, str(error)
        return self._cases[wager]

    def _solved(self, wager: str) -> CountedCases | None:
        bet = self.rules.wagers.get(wager)
        is_played = bet is None or depends_on_play(self.rules, bet)
        if is_played and not self._options.slow_solve and self.game.shape.is_slow:
            return None
        cases = side_bet_cases(self.game, bet) if bet else self.game.cases()
        _ = cases.exact  # This refuses pays that cannot be added up exactly.
        return cases

    def why_unsolved(self, wager: str) -> str:
        self.cases(wager)
        return self._unsolved.get(wager, "")

    @cached_property
    def _in_each_currency(self) -> list[TableRules]:
        return list(map(TableRules.of, in_every_currency(self.spec)))

    def _at_top_stakes(self, rules: TableRules) -> dict[str, AtTopStakes] | None:
        every = {wager: cases for wager in self.wagers if (cases := self.cases(wager))}
        return at_top_stakes(rules, every) if len(every) == len(self.wagers) else None

    def rtp(self, measure: str) -> Fraction | None:
        if measure in self.wagers:
            return cases.rtp if (cases := self.cases(measure)) else None
        if measure == WORST_STAKE:
            wager = self.measure_of("rounding").wager
            uncapped = replace(self.rules, max_payout="none")
            return worst_stake(cases, uncapped, wager)[0] if (cases := self.cases(wager)) else None
        top = self._at_top_stakes(self.rules)
        return least_rtp_together(top.values()) if top else None

    def by_the_opening_bet(self, wager: str) -> list[Fraction]:
        cases = self.cases(wager) if wager == MAIN else None
        return [1 + cases.ev / antes for antes in (1, len(self.rules.antes))] if cases else []

    def rtp_under(self, setting: str, value: Value, measure: str) -> Fraction | None:
        options = replace(self._options, slow_solve=self._options.all_readings)
        changed = TableAnalysis(with_values(self.spec, {setting: value}), options)
        if self.cases(MAIN):
            try:
                if changed.game.key == self.game.key:
                    changed.game.solution, changed._options = self.game.solution, self._options
            except UnsolvedError:
                return None
        return changed.rtp(measure)

    def measure_of(self, reading: str) -> Measure:
        if reading == "max_payout":
            return Measure(TOP_STAKES, MAIN)
        rounded = (name for name, x in self.wagers.items() if "rounding" in x.inputs.settings)
        return Measure(WORST_STAKE, next(rounded, MAIN))

    def lowest_return(self, wager: str) -> LowestReturn | None:
        if (cases := self.cases(wager)) is None:
            return None
        lowest = LowestReturn(cases.rtp, cases.rtp)
        for rules in self._in_each_currency:
            rtp, stake_minor = worst_stake(cases, rules, wager)
            if rtp < lowest.least:
                detail = f", and {percent(rtp)} at a stake of {rules.currency.format(stake_minor)}"
                remedy = "" if can_bind(rules) else "Withdraw that stake, or pay it more."
                lowest = LowestReturn(rtp, rtp, detail, remedy)
            shares_a_cap = rules.max_payout == "per_round" and len(self.wagers) > 1
            if shares_a_cap and can_bind(rules):
                if (top := self._at_top_stakes(rules)) is None:
                    return None
                capped = top[wager].lowest_return
                if capped.least < lowest.least:
                    lowest = capped._replace(most=min(capped.most, lowest.most))
        return lowest

    def blend(self, side_bet: str) -> Blend | None:
        bet = self.rules.wagers[side_bet]
        if not bet.needs_ante:
            return Blend(bet.max_minor, Fraction(), Fraction())
        if (main := self.cases(MAIN)) is None:
            return None
        return Blend(bet.max_minor, main.wagered * self.rules.ante_min_minor, main.rtp)

    def top_award(self, wager: str) -> TopAward | None:
        if (cases := self.cases(wager)) is None:
            return None
        awards = [
            (each.pays[place], bool(paid.line), paid)
            for each in cases.payouts.schedules.values()
            for place, paid in enumerate(each.outcomes)
            if paid.line or paid.name == "win"
        ]
        with_lines = [award for award in awards if award[1]] or awards
        *_, top = max(with_lines, key=lambda award: award[0])
        hit = cases.counts < 0
        for name, each in cases.payouts.schedules.items():
            if top in each.outcomes:
                is_placed = cases.units[each.wager.rides_on or name] > 0
                hit |= is_placed & (cases.outcomes[name] == each.outcomes.index(top))
        return TopAward(cases.payouts.name_of(top), cases.mean(hit))

    def compare(self, declared: DeclaredReturn) -> Comparison | None:
        """Equally good choices can stake different sums, and so give different returns."""
        found = super().compare(declared)
        if found and not found.agrees and declared.wager == MAIN and self._may_tie(found):
            rtp = MainGame(self.rules, self._options, bold=True).cases().rtp
            bold = Comparison(declared, rtp, "play that makes the larger of two equally good bets")
            return bold if bold.agrees else found
        return found

    def _may_tie(self, found: Comparison) -> bool:
        """Whether the gap is small enough to be worth a second solve."""
        gap = abs(Fraction(found.declared.percent) - 100 * found.rtp)
        return gap < (Fraction(1, 100) if self.game.shape.is_slow else 1)

    def figures(self, wager: str) -> WagerFigures | None:
        if (cases := self.cases(wager)) is None:
            return None
        worst = worst_stake(cases, self.rules, wager)
        figures = wager_figures(cases, worst, self.assumed_inputs(wager))
        return main_figures(self.game, cases, figures) if wager == MAIN else figures

    def offered(self, wager: str) -> OfferedWager | None:
        if (cases := self.cases(wager)) is None or self.lowest_return(wager) is None:
            return None
        return offered_wager(self, self.game, wager, cases)

    def extended(self, sheet: ParSheet) -> ParSheet:
        if MAIN in sheet.wagers and self.rules.max_payout != "none":
            for wager, top in (self._at_top_stakes(self.rules) or {}).items():
                sheet.top_stakes[wager] = top.figures()
        return sheet


def analysis(spec: Spec, options: SolveOptions) -> Analysis:
    return TableAnalysis(spec, options)
