"""The table games' entry in the registry of specs."""

from specs.families.table.behaviours import behaviours, cited_rules
from specs.families.table.consistency import problems
from specs.families.table.variants import dials, variants
from specs.family import BetOption, SpecFamily

TABLE = SpecFamily(
    "Poker table games",
    problems,
    cited_rules,
    behaviours,
    bet_options=(
        BetOption("--ante", "amount", "the Ante. Default: the lowest."),
        BetOption("--side-bets", "switch", "place every side bet, at its lowest stake."),
    ),
    rounding_rule="stakes.step",
    variants=variants,
    dials=dials,
)
