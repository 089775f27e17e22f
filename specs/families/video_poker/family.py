"""Video poker's entry in the registry of specs."""

from specs.families.video_poker.behaviours import behaviours
from specs.families.video_poker.consistency import cited_rules, problems
from specs.families.video_poker.rules import RuleId
from specs.families.video_poker.variants import dials, variants
from specs.family import BetOption, SpecFamily

VIDEO_POKER = SpecFamily(
    "Video poker",
    problems,
    cited_rules,
    behaviours,
    bet_options=(
        BetOption("--price", "amount", "the price of a coin or a hand. Default: the top price."),
        BetOption("--doubles", "count", "double a win up to N times."),
    ),
    rounding_rule=RuleId.PRICE.value,
    variants=variants,
    dials=dials,
)
