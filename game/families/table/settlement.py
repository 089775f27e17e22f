"""What each wager of a table game returns. Comments cite the spec's rule ids."""

from typing import Literal

from msgspec.structs import replace

from game.cards import Cards
from game.families.table.model import Compared, WagerOutcome
from game.families.table.ranking import RankedHand, best_hand, meets, reaches
from game.max_payout import cuts_minor
from specs.families.table.rules import RESULTS, Hand, Payoff, Result, TableRules, TableWager
from specs.kickers import ranks_compared
from specs.model import PayLine
from specs.pays import won_minor


def hand_in(dealt: Cards, hand: Hand) -> RankedHand:
    return best_hand(tuple([dealt[place] for place in hand.places]), hand.ranking)


def compare(rules: TableRules, dealt: Cards) -> Compared | None:
    """None for a game with no dealer."""
    if rules.dealer_hand is None:
        return None
    player, dealer = hand_in(dealt, rules.player_hand), hand_in(dealt, rules.dealer_hand)
    needs = rules.qualifies_with  # dealer.qualify
    qualified = needs is None or reaches(dealer, needs, rules.dealer_hand.ranking)
    result: Literal["win", "tie", "loss"]  # ranking.order, ranking.ties
    hers, his = player[:2], dealer[:2]
    if rules.kickers:
        hers, his = (
            (x.height, ranks_compared(rules.kickers, x.category, x.tie_break))
            for x in (player, dealer)
        )
    result = "win" if hers > his else "loss" if hers < his else "tie"
    return Compared(player.category, dealer.category, qualified, result)


def result_of(compared: Compared | None) -> Result:
    if compared is None:
        return "win"
    if compared.qualified:
        return compared.result
    return next(name for name in RESULTS if name == f"unqualified_{compared.result}")


def settle(
    rules: TableRules, stakes: dict[str, int], dealt: Cards, result: Result, folded: bool
) -> tuple[WagerOutcome, ...]:
    outcomes = []
    for wager in rules.wagers.values():
        paid_on_minor = stakes.get(wager.rides_on or wager.id, 0)
        if not paid_on_minor:
            continue
        if folded and not wager.stands_on_fold:  # play.fold
            outcomes.append(WagerOutcome(wager.id, stakes.get(wager.id, 0), "fold", 0))
        else:
            outcomes.append(_settle_one(rules, wager, paid_on_minor, dealt, wager.payoffs[result]))
    return _capped(rules, outcomes)


def _settle_one(
    rules: TableRules, wager: TableWager, paid_on_minor: int, dealt: Cards, payoff: Payoff
) -> WagerOutcome:
    stake_minor = 0 if wager.stake == "bonus" else paid_on_minor
    if line := line_hit(wager, payoff, dealt):
        # A fixed prize is what the pay would win on one unit of the currency.
        base_minor = rules.currency.minor_per_unit if wager.fixed_prizes else paid_on_minor
        returned_minor = won_minor(line.pay, base_minor, rules.rounding)  # pay.rounding
        if wager.stake_returned:
            returned_minor += stake_minor
        return WagerOutcome(wager.id, stake_minor, line.id, returned_minor, payoff.table)
    returns = {"win": stake_minor + paid_on_minor, "push": stake_minor, "lose": 0}
    return WagerOutcome(wager.id, stake_minor, payoff.otherwise, returns[payoff.otherwise])


def line_hit(wager: TableWager, payoff: Payoff, dealt: Cards) -> PayLine | None:
    if not payoff.lines:
        return None
    hand, ranking = hand_in(dealt, wager.hand), wager.hand.ranking
    his = wager.dealer_hand and hand_in(dealt, wager.dealer_hand)
    for line in payoff.lines:  # pay.one_line
        if his and line.when.dealer and not meets(his, line.when.dealer, ranking):
            continue
        if meets(hand, line.when, ranking):
            return line
    return None


def _capped(rules: TableRules, outcomes: list[WagerOutcome]) -> tuple[WagerOutcome, ...]:
    if rules.max_payout == "none":
        return tuple(outcomes)
    nets_minor = [outcome.returned_minor - outcome.stake_minor for outcome in outcomes]
    cuts = cuts_minor(nets_minor, rules.max_payout, rules.max_payout_minor)
    return tuple(
        replace(outcome, returned_minor=outcome.returned_minor - cut, cut_minor=cut)
        for outcome, cut in zip(outcomes, cuts, strict=True)
    )
