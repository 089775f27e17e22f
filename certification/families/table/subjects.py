"""What the fairness tests ask about a table game, beyond its deal."""

from specs.families.table.rules import TableRules
from specs.model import Spec


def subjects(spec: Spec) -> dict[str, str]:
    rules, asked = TableRules.of(spec), {}
    if rules.dealer_hand:
        asked["dealer"] = "The dealer's cards"
    if rules.places["community"]:
        asked["community"] = "The community cards"
    return asked
