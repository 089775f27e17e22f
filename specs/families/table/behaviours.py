"""The documented behaviours of a table game. Each decision and wager of the spec adds its own."""

from specs.behaviours import OF_EVERY_GAME, Behaviour
from specs.families.table.rules import RuleId
from specs.families.table.vocabulary import game_of
from specs.model import Spec

_BEHAVIOURS = OF_EVERY_GAME | {
    "deal.order": Behaviour(
        "The cards go to the player, the dealer and the board as the deal lists them."
    ),
    "deal.face_down": Behaviour(
        "A card stays face down until a decision sees it, or the round ends."
    ),
    "round.order": Behaviour("A round is a deal, its decisions in order, and settlement."),
    "stakes.ante": Behaviour(
        "The ante is within its limits, and every ante wager is placed at that amount."
    ),
    "stakes.step": Behaviour("Wagers go in steps."),
    "stakes.funds": Behaviour("The balance must cover each stake when it is placed."),
    "ranking.order": Behaviour("A hand is the best that its cards make, in the ranking's order."),
    "ranking.ace": Behaviour("The ace is high, and low in one straight if the ranking allows."),
    "pay.one_line": Behaviour("A table pays only the first line that the hand hits."),
}
_RANKING_TIES = Behaviour("Hands of one category are compared rank by rank, and never by suit.")
_FOLD = Behaviour("A fold ends the round, and loses each wager that does not stand.")
_QUALIFY = Behaviour("The dealer qualifies with the spec's hand.")
_CAP = Behaviour("Winnings are capped, by the reading max_payout.")
_ROUNDING = Behaviour("Each wager's winnings follow the reading rounding.")


def behaviours(spec: Spec) -> dict[str, Behaviour]:
    game, known = game_of(spec), dict(_BEHAVIOURS)
    if game.places("dealer"):
        known["ranking.ties"] = _RANKING_TIES
    if game.dealer_qualifies_with:
        known[RuleId.QUALIFY.value] = _QUALIFY
    if any(decision.otherwise == "fold" for decision in game.decisions):
        known[RuleId.FOLD.value] = _FOLD
    if "max_payout_minor" in spec.limits:
        known[RuleId.MAX_PAYOUT.value] = _CAP
    if "rounding" in spec.readings:
        known["pay.rounding"] = _ROUNDING
    for decision in game.decisions:
        known[f"decision.{decision.id}"] = Behaviour(
            f"The decision {decision.id} offers its choices, and no others."
        )
    for wager in game.wagers:
        known[f"wager.{wager.id}"] = Behaviour(
            f"{wager.text} is paid, returned or lost as the result of the round requires."
        )
        if wager.stake == "side":
            alone = "" if wager.needs_ante else " It needs no ante."
            says = f"{wager.text} is optional, within its limits.{alone}"
            known[f"stakes.{wager.id}"] = Behaviour(says)
    return known


def cited_rules(spec: Spec) -> list[str]:
    of_the_game = ("decision.", "wager.", "stakes.")
    return [
        name for name in behaviours(spec) if name in list(RuleId) or name.startswith(of_the_game)
    ]
