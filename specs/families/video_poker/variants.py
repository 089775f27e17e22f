"""The games that differ from a video poker spec in one rule, as suppliers' games often do."""

from collections.abc import Iterator

from msgspec.structs import replace

from specs.family import Dial, Variant
from specs.model import Condition, PayLine, Spec
from specs.pays import ROUNDINGS
from specs.settings import values_of, with_values
from specs.variants import (
    RANKS,
    PaidTable,
    hand_in_words,
    other_lines,
    other_readings,
    pay_dials,
    with_lines,
)

_TABLE = PaidTable("base", "The game", "", "pay.times_price", str, returns_the_stake=False)
_DOUBLE_TIES = {
    "win": "An equal rank wins.",
    "push": "An equal rank leaves the win as it was.",
    "lose": "An equal rank loses.",
}


def variants(spec: Spec) -> Iterator[Variant]:
    yield from other_readings(spec, {"rounding": ROUNDINGS, "double_tie": _DOUBLE_TIES})
    yield from other_lines(spec, _TABLE)
    yield from _without_the_lowest_straight(spec)
    yield from _other_wild_cards(spec)
    if multiplier := values_of(spec).get("double_multiplier"):
        for other in (multiplier - 1, multiplier + 1):
            says = f"A double that is won pays {other} for 1, where the rules say {multiplier}."
            changed = with_values(spec, {"double_multiplier": other})
            yield Variant("double_multiplier", str(other), changed, says, "double.higher")


def dials(spec: Spec) -> Iterator[Dial]:
    return pay_dials(spec, _TABLE)


def _without_the_lowest_straight(spec: Spec) -> Iterator[Variant]:
    lines, changed = spec.pay_tables["base"], list[PayLine]()
    for line in lines:
        when = line.when
        if when.category in ("straight", "straight_flush"):
            tops = tuple(rank for rank in when.ranks or RANKS if rank != "5")
            changed.append(replace(line, when=replace(when, ranks=tops or ("2",))))
        else:
            changed.append(line)
        if when == Condition(category="flush"):  # In one suit, it is then a flush.
            in_one_suit = Condition(category="straight_flush", ranks=("5",))
            changed.append(replace(line, id=f"{line.id}_to_the_five", when=in_one_suit))
    if tuple(changed) != lines:
        says = "A-2-3-4-5 is not taken for a straight."
        changed_spec = with_lines(spec, "base", changed)
        yield Variant("ace_low_straight", "never", changed_spec, says, "ranking.ace")


def _other_wild_cards(spec: Spec) -> Iterator[Variant]:
    deck, lines, rule = spec.deck, spec.pay_tables["base"], "ranking.wild"
    if deck.wild_rank:
        changed = replace(spec, deck=replace(deck, wild_rank=None))
        says = f"Cards of rank {deck.wild_rank} are not wild."
        yield Variant("deck.wild_rank", "none", changed, says, rule)
    elif not deck.jokers:
        changed = replace(spec, deck=replace(deck, wild_rank="2"))
        yield Variant("deck.wild_rank", "2", changed, "Deuces are wild.", rule, size=2)
    for place, line in enumerate(lines if deck.wild_rank or deck.jokers else ()):
        if not line.when.wilds:
            natural = replace(line, when=replace(line.when, wilds=(0,)))
            changed = with_lines(spec, "base", (*lines[:place], natural, *lines[place + 1 :]))
            says = f"A wild card does not count towards {hand_in_words(line.id)}."
            yield Variant(f"base.{line.id}.wilds", "0", changed, says, rule, size=2)
