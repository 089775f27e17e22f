"""Which rules and pay lines a round of a table game applied, told from its moves and events."""

from collections.abc import Sequence

from game.cards import Cards
from game.families.table.model import Asked, Compared, Opened, Resolved, Turned
from game.families.table.ranking import best_hand
from game.round import Step
from specs.families.table.behaviours import behaviours
from specs.families.table.rules import RuleId, TableRules
from specs.model import Spec
from specs.pays import exact_pay

_IN_EVERY_ROUND = (RuleId.DECK, RuleId.ORDER, RuleId.STEP)
_NOT_IN_A_HISTORY = (RuleId.FUNDS, "deal.order", "deal.face_down")


def traceable_rules(spec: Spec) -> set[str]:
    played_out = (name for name, each in behaviours(spec).items() if each.tested_by == "scenario")
    return set(played_out).difference(_NOT_IN_A_HISTORY)


def rules_applied(rules: TableRules, steps: Sequence[Step]) -> set[str]:
    applied: set[str] = set(_IN_EVERY_ROUND)
    hers: Cards = ()
    for event in (event for step in steps for event in step.events):
        match event:
            case Opened() if event.bet.ante_minor:
                applied.add(RuleId.ANTE)
            case Turned():
                hers += event.player_cards + event.community
            case Asked():
                applied.add(f"decision.{event.decision}")
            case Compared():
                same = event.player_hand == event.dealer_hand
                applied.add("ranking.ties" if same else "ranking.order")
                if not event.qualified:
                    applied.add(RuleId.QUALIFY)
            case Resolved():
                applied |= _by_wagers(rules, event)
                is_played_out = RuleId.ANTE in applied and not event.folded
                if is_played_out and best_hand(hers, rules.player_hand.ranking).ace_is_low:
                    applied.add("ranking.ace")
    return applied


def _by_wagers(rules: TableRules, resolved: Resolved) -> set[str]:
    applied: set[str] = {RuleId.FOLD} if resolved.folded else set()
    for outcome in resolved.wagers:
        wager = rules.wagers[outcome.wager]
        if wager.stake == "side":
            applied.add(wager.stake_rule)
        if outcome.outcome != "fold":
            applied.add(wager.rule)
        if outcome.cut_minor:
            applied.add(RuleId.MAX_PAYOUT)
        if outcome.table:
            applied |= {f"{outcome.table}.{outcome.outcome}", "pay.one_line", "ranking.order"}
            line = next(x for x in wager.tables[outcome.table] if x.id == outcome.outcome)
            if exact_pay(line.pay).denominator > 1:
                applied.add("pay.rounding")
    return applied
