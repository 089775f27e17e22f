"""Wild Five's entry in the registry of specs."""

from specs.families.wild_five.behaviours import behaviours
from specs.families.wild_five.consistency import cited_rules, problems
from specs.families.wild_five.variants import dials, variants
from specs.family import BetOption, SpecFamily

WILD_FIVE = SpecFamily(
    "Wild Five",
    problems,
    cited_rules,
    behaviours,
    bet_options=(
        BetOption("--ante", "amount", "the Ante. Default: the lowest."),
        BetOption("--wild-5", "amount", "add this side bet."),
        BetOption("--wild-7", "switch", "add this side bet."),
    ),
    # The Bonus has the only pay table of the main game with hands in it.
    table_aliases={"bonus": "main"},
    variants=variants,
    dials=dials,
)
