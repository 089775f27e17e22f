"""What each wager comes to, from the strengths of hands, and the money that it then returns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints
from certification.analysis.maths.max_payout import cut_from
from certification.analysis.maths.rounding import rounded_quotient
from certification.analysis.maths.strength import first_hit
from certification.analysis.maths.wager import NOTHING
from certification.families.table.maths.ranks import Strengths, ranker_of
from specs.families.table.rules import RESULTS, Hand, TableRules, TableWager
from specs.model import PayLine
from specs.pays import exact_pay

Flags = NDArray[np.bool_]
ByWager = Mapping[str, Ints]

FOLD = "fold"
_ACTIONS = ("win", "push", "lose", FOLD)


class WagerEnd(NamedTuple):
    """One way in which a wager can end."""

    name: str
    """A line's id, or one of win, push, lose and fold."""
    table: str = ""
    line: PayLine | None = None


class Schedule:
    """One wager's outcomes, numbered: the lines of its tables, and then what is no line."""

    def __init__(self, wager: TableWager) -> None:
        self.wager = wager
        lines = [WagerEnd(x.id, table, x) for table, each in wager.tables.items() for x in each]
        self.outcomes = [*lines, *map(WagerEnd, _ACTIONS)]
        ranker = ranker_of(wager.hand.ranking)
        conditions = [paid.line.when for paid in lines if paid.line]
        self.kinds, hits = _kinds([ranker.meets(x) for x in conditions], len(ranker.values))
        """By strength: a number that is the same for hands which hit the same lines."""
        self.dealer_kinds, his_hits = _kinds(
            [ranker.meets(x.dealer) for x in conditions], len(ranker.values)
        )
        both = hits[:, :, None] & his_hits[:, None, :]
        self._outcome_of = np.empty((len(RESULTS), *both.shape[1:]), np.int64)
        for number, result in enumerate(RESULTS):
            payoff = wager.payoffs[result]
            own = [place for place, paid in enumerate(lines) if paid.table == payoff.table]
            choices = np.array([*own, self.outcomes.index(WagerEnd(payoff.otherwise))])
            self._outcome_of[number] = choices[first_hit(list(both[own])) if own else 0]

        self.pays = [
            exact_pay(x.line.pay) if x.line else Fraction(x.name == "win") for x in self.outcomes
        ]
        self.denominator = lcm(*(pay.denominator for pay in self.pays))
        self._denominators = np.array([pay.denominator for pay in self.pays])
        self._numerators = np.array([pay.numerator for pay in self.pays])
        self._is_prize = np.array([wager.fixed_prizes and bool(x.line) for x in self.outcomes])
        comes_back = [wager.stake_returned] * len(lines) + [True, True, False, False]
        self._comes_back = np.array(comes_back) & (wager.stake != "bonus")

    def outcome(self, results: Ints, strengths: Mapping[Hand, Strengths], folded: Flags) -> Ints:
        wager, (_, kinds, his_kinds) = self.wager, self._outcome_of.shape
        cells = results * kinds + self.kinds.take(strengths[wager.hand])
        if wager.dealer_hand:
            cells = cells * his_kinds + self.dealer_kinds.take(strengths[wager.dealer_hand])
        outcomes: Ints = self._outcome_of.take(cells)
        if wager.stands_on_fold:
            return outcomes
        return np.asarray(np.maximum(outcomes, folded * (len(self.outcomes) - 1)))

    def returned_minor(
        self, rules: TableRules, outcomes: Ints, paid_on_minor: Ints, magnified: int
    ) -> Ints:
        base_minor = paid_on_minor
        if self.wager.fixed_prizes:
            unit_minor = rules.currency.minor_per_unit * magnified * (paid_on_minor > 0)
            base_minor = np.where(self._is_prize[outcomes], unit_minor, paid_on_minor)
        if self.denominator == 1:
            won_minor = self._numerators.take(outcomes) * base_minor
        else:
            # An even part of the pay is set aside, which keeps the product within 64 bits.
            twos, rest = np.divmod(self._numerators, 2 * self._denominators)
            won_minor = 2 * twos.take(outcomes) * base_minor + rounded_quotient(
                rest.take(outcomes) * base_minor, self._denominators.take(outcomes), rules.rounding
            )
        returned_minor: Ints = won_minor + self._comes_back.take(outcomes) * paid_on_minor
        return returned_minor


def _kinds(hits_by_line: list[Flags], strengths: int) -> tuple[Ints, Flags]:
    """Each strength's kind, and by line and kind whether it is hit."""
    hits = np.array(hits_by_line, np.bool_).reshape(-1, strengths)
    kinds, examples = kinds_among([*hits, np.zeros(strengths, np.bool_)])
    return kinds, hits[:, examples]


def kinds_among(traits: Sequence[Ints | Flags]) -> tuple[Ints, Ints]:
    """A number for each place, shared by those that agree in every trait, and a place for each."""
    kinds = examples = np.zeros(len(traits[0]), np.int64)
    for trait in traits:
        both = kinds * (int(trait.max()) + 1) + trait
        _, examples, kinds = np.unique(both, return_index=True, return_inverse=True)
    return kinds, examples


class Payouts:
    """Some wagers that are settled together: the main game, a side bet, or all of them."""

    def __init__(self, rules: TableRules, wagers: Sequence[TableWager]) -> None:
        self.rules = rules
        self.schedules = {wager.id: _schedule(_Same(wager)) for wager in wagers}
        hands = (hand for wager in wagers for hand in (wager.hand, wager.dealer_hand) if hand)
        self.hands = list(dict.fromkeys(hands))
        self.denominator = lcm(*(each.denominator for each in self.schedules.values()))

        hits = [x for each in self.schedules.values() for x in each.outcomes if x.line]
        self.pay_lines = list(dict.fromkeys(hits))
        uses = Counter(paid.name for paid in self.pay_lines)
        self._names = {
            paid: paid.name if uses[paid.name] == 1 else f"{paid.table}_{paid.name}"
            for paid in self.pay_lines
        }
        self._is_side_bet = all(wager.stake == "side" for wager in wagers)
        self.lines = list(dict.fromkeys([*self._names.values(), *self._other_lines(wagers[0])]))
        """The rows of its PAR sheet."""

    def name_of(self, paid: WagerEnd) -> str:
        return self._names.get(paid) or (NOTHING if paid.name == "lose" else paid.name)

    def _other_lines(self, first: TableWager) -> list[str]:
        can_fold = any(decision.otherwise == FOLD for decision in self.rules.decisions)
        if self._is_side_bet:
            actions = {payoff.otherwise for payoff in first.payoffs.values()}
            names = [self.name_of(WagerEnd(name)) for name in _ACTIONS if name in actions]
            return names + [FOLD] * (can_fold and not first.stands_on_fold)
        return [*map(self._result_name, self.rules.results), *[FOLD] * can_fold]

    def _result_name(self, result: str) -> str:
        if self.rules.dealer_hand is None:
            return NOTHING
        if result.startswith("unqualified"):
            return "dealer_does_not_qualify"
        return "other_win" if result == "win" and self.pay_lines else result

    def outcomes(
        self, results: Ints, strengths: Mapping[Hand, Strengths], folded: Flags
    ) -> dict[str, Ints]:
        return {name: x.outcome(results, strengths, folded) for name, x in self.schedules.items()}

    def traits(self, strengths: Mapping[Hand, Strengths]) -> Iterator[Ints]:
        """Rounds that share these hit the same lines, if their results are the same."""
        for each in self.schedules.values():
            if each.wager.tables:
                yield each.kinds.take(strengths[each.wager.hand])
                if each.wager.dealer_hand:
                    yield each.dealer_kinds.take(strengths[each.wager.dealer_hand])

    def line_places(self, outcomes: ByWager, stakes: ByWager, results: Ints, folded: Flags) -> Ints:
        """Each round's row: the first pay line that a wager hit, or else how the round ended."""
        place_of = {name: place for place, name in enumerate(self.lines)}
        if self._is_side_bet:
            ((name, schedule),) = self.schedules.items()
            rows = [place_of.get(self.name_of(paid), 0) for paid in schedule.outcomes]
            return np.array(rows).take(outcomes[name])
        by_result = np.array([place_of.get(self._result_name(result), 0) for result in RESULTS])
        places = np.where(folded, place_of.get(FOLD, 0), by_result.take(results))
        for name, schedule in reversed(self.schedules.items()):
            if schedule.wager.tables:
                rows = [place_of[self._names[x]] if x.line else -1 for x in schedule.outcomes]
                hit = np.array(rows).take(outcomes[name])
                is_placed = stakes[schedule.wager.rides_on or name] > 0
                places = np.where((hit >= 0) & is_placed, hit, places)
        return places

    def returned_minor(
        self, outcomes: ByWager, stakes_minor: ByWager, magnified: int = 1
    ) -> dict[str, Ints]:
        """Before any cap. Where the stakes are `magnified`, fixed prizes are too."""
        return {
            name: each.returned_minor(
                self.rules, outcomes[name], stakes_minor[each.wager.rides_on or name], magnified
            )
            for name, each in self.schedules.items()
        }


def winnings_minor(returned_minor: ByWager, stakes_minor: ByWager) -> dict[str, Ints]:
    return {x: np.maximum(0, back - stakes_minor.get(x, 0)) for x, back in returned_minor.items()}


def cut_minor(rules: TableRules, returned_minor: ByWager, stakes_minor: ByWager) -> Ints | int:
    """What the maximum payout takes off these wagers in all."""
    nets_minor = (back - stakes_minor.get(name, 0) for name, back in returned_minor.items())
    return cut_from(nets_minor, rules.max_payout, rules.max_payout_minor)


class _Same:
    """A wager holds a dictionary, so it needs this to be the key of a cache."""

    def __init__(self, wager: TableWager) -> None:
        self.wager = wager

    def __hash__(self) -> int:
        return hash(self.wager.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.wager == other.wager


@lru_cache(maxsize=64)
def _schedule(same: _Same) -> Schedule:
    return Schedule(same.wager)
