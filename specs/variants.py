"""The small changes that suit the specs of any family, each in the game's words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from specs import kickers
from specs.family import Dial, Variant
from specs.model import Condition, Limit, PayLine, Reading, Spec
from specs.pays import JACKPOT, MAX_PAY, Figure, Pay, as_figure, exact_pay, figures_in
from specs.settings import show_value, with_values

RANKS = "23456789TJQKA"
CAPS = {
    "per_round": "The round's total winnings are capped.",
    "per_wager": "Each wager's winnings are capped apart.",
    "none": "Nothing is capped.",
}
"""The values of the reading `max_payout`."""

_COUNTED = ("two", "three", "four", "five", "any", "other", "all")


@dataclass(frozen=True)
class PaidTable:
    """A pay table, and how its family speaks of it."""

    id: str
    payer: str
    """The subject of "pays": its wager, or the game."""
    wager: str
    """In words, if only one wager of several is paid by it."""
    rule: str
    pay_in_words: Callable[[Figure], str]
    returns_the_stake: bool
    takes_fractions: bool = True


def hand_in_words(name: str) -> str:
    """The id of a line or a category, as in "a flush" or "two pair"."""
    words = name.replace("_", " ")
    if words.split()[0] in _COUNTED or words.endswith("or better"):
        return words
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def table_variants(spec: Spec, tables: Iterable[PaidTable]) -> Iterator[Variant]:
    """For a game of several wagers."""
    for table in tables:
        yield from other_lines(spec, table)
        yield from _of_other_hands(spec, table)


def table_dials(spec: Spec, tables: Iterable[PaidTable]) -> Iterator[Dial]:
    """Every pay and the cap, for a game of several wagers."""
    for table in tables:
        yield from pay_dials(spec, table)
    yield from _cap_dials(spec)


def other_readings(spec: Spec, known: Mapping[str, Mapping[str, str]]) -> Iterator[Variant]:
    """`known` has the values that the engine can play, since a spec need not list them all."""
    for name, reading in spec.readings.items():
        options = reading.options | {
            value: text
            for value, text in known.get(name, {}).items()
            if value not in reading.options
        }
        for value, text in options.items():
            if value != reading.value:
                says = f"{text} The rules say: {reading.options[reading.value]}"
                says = f"{name.replace('_', ' ').capitalize()}: {says}"
                yield Variant(name, value, with_values(spec, {name: value}), says, reading.rule)


def with_reading(spec: Spec, name: str, value: str, rule: str) -> Spec:
    """One that no spec may state, but that the engine can play."""
    reading = Reading(value=value, options={}, basis="assumed", rule=rule)
    return replace(spec, readings=spec.readings | {name: reading})


def other_kickers(spec: Spec, hand_size: int) -> Iterator[Variant]:
    rule = "ranking.ties"
    for value in kickers.distinct_values(hand_size):
        way, _, category = value.partition(":")
        changed = with_reading(spec, kickers.KICKERS, value, rule)
        hands = f"that each have {hand_in_words(category)}" if category else "of one category"
        says, size = f"Two hands {hands} {kickers.WAYS[way]}.", 2 if category else 1
        yield Variant(kickers.KICKERS, value, changed, says, rule, size=size)


def other_lines(spec: Spec, table: PaidTable) -> Iterator[Variant]:
    """Other hands for a line, or the whole table misread in one way."""
    lines = spec.pay_tables[table.id]
    for place, line in enumerate(lines):
        for key, value, words, size in _other_conditions(line):
            changed = replace(line, when=replace(line.when, **{key: value}))
            yield Variant(
                f"{table.id}.{line.id}.{key}",
                show_value(value).lower(),
                with_lines(spec, table.id, (*lines[:place], changed, *lines[place + 1 :])),
                f"{table.payer} {words.format(hand_in_words(line.id))}.",
                table.rule,
                table.wager,
                size,
            )
    if len(lines) > 1 and all(isinstance(line.pay, int) for line in lines):
        for step, way in ((-1, "less"), (1, "more")):
            pays = {f"{table.id}.{x.id}": max(0, int(exact_pay(x.pay)) + step) for x in lines}
            says = f"{table.payer} pays one {way} for every hand than the rules say."
            changed_spec, name = with_values(spec, pays), f"{table.id}.pays"
            yield Variant(name, f"one_{way}", changed_spec, says, table.rule, table.wager, 2)


def _of_other_hands(spec: Spec, table: PaidTable) -> Iterator[Variant]:
    lines = spec.pay_tables[table.id]
    if lines[-1].when == Condition():
        return
    for pay in (0, 1) if table.returns_the_stake else (1,):
        line = replace(lines[-1], id="other_hands", when=Condition(), pay=pay)
        does = f"pays {table.pay_in_words(pay)}" if pay else "returns the stake"
        says = f"{table.payer} {does} for a hand that no line lists."
        changed, name = with_lines(spec, table.id, (*lines, line)), f"{table.id}.{line.id}"
        yield Variant(name, str(pay), changed, says, table.rule, table.wager, size=2)


def _other_conditions(line: PayLine) -> Iterator[tuple[str, tuple[str, ...], str, int]]:
    for key, what in (("ranks", "rank"), ("kickers", "kicker")):
        if not (ranks := getattr(line.when, key)):
            continue
        yield key, (), f"pays as for {{}} whatever the {what}", 2
        for place, rank in enumerate(RANKS):
            if rank in ranks and len(ranks) > 1:
                others = tuple(x for x in ranks if x != rank)
                yield key, others, f"does not count a {what} of {rank} as {{}}", 1
            elif rank not in ranks and {RANKS[place - 1], RANKS[(place + 1) % 13]} & set(ranks):
                yield key, (*ranks, rank), f"counts a {what} of {rank} as {{}} too", 1
    if line.when.wilds and line.when.category:
        yield "wilds", (), "pays as for {} whatever its wild cards", 1


def with_lines(spec: Spec, table: str, lines: Iterable[PayLine]) -> Spec:
    return replace(spec, pay_tables=spec.pay_tables | {table: tuple(lines)})


def pay_dials(spec: Spec, table: PaidTable) -> Iterator[Dial]:
    """One for each figure, and for a line with columns one more that moves them all."""
    for line in spec.pay_tables[table.id]:
        figures = figures_in(line.pay)
        for column, figure in enumerate(figures):
            if figure != JACKPOT:
                turned = partial(_with_pay, spec, table, line, column)
                yield Dial("pay", exact_pay(figure), turned)
        if len(figures) > 1 and JACKPOT not in figures:
            yield Dial("pay", exact_pay(figures[0]), partial(_with_pay, spec, table, line, None))


def _with_pay(
    spec: Spec, table: PaidTable, line: PayLine, column: int | None, value: Fraction
) -> Variant | None:
    name, hand = f"{table.id}.{line.id}", hand_in_words(line.id)
    lines, figures = spec.pay_tables[table.id], figures_in(line.pay)
    written = table.pay_in_words(figures[column or 0])
    if value == -1 and table.returns_the_stake and len(lines) > 1:
        changed = with_lines(spec, table.id, (x for x in lines if x is not line))
        says = f"{table.payer} is not paid for {hand}, where the rules say {written}."
        return Variant(name, "none", changed, says, table.rule, table.wager)
    if not 0 <= value <= MAX_PAY or not (table.takes_fractions or value.denominator == 1):
        return None
    was, figure = exact_pay(figures[column or 0]), as_figure(value)
    pay: Pay = figure
    if column is None:
        pay = tuple(as_figure(value * coins) for coins in range(1, len(figures) + 1))
    elif isinstance(line.pay, tuple):
        pay = (*figures[:column], figure, *figures[column + 1 :])
        hand += f" at {column + 1} coin{'s' if column else ''}"
    pays = table.pay_in_words(figure) if value else "nothing"
    says = f"{table.payer} pays {pays} for {hand}, where the rules say {written}."
    # Some pay fits any one round. It is a small change only if it is a likely slip.
    is_a_slip = value in (0, was - 1, was + 1)
    changed, size = with_values(spec, {name: pay}), 1 if is_a_slip else 2
    return Variant(name, show_value(pay), changed, says, table.rule, table.wager, size)


def _cap_dials(spec: Spec) -> Iterator[Dial]:
    """The cap that the spec has, or either kind of cap where it has none."""
    reading = spec.readings.get("max_payout")
    if reading and reading.value != "none":
        yield Dial("cap", Fraction(), partial(_with_cap, spec, reading.value, True))
    else:
        for way in ("per_round", "per_wager"):
            yield Dial("cap", Fraction(), partial(_with_cap, spec, way, False))


def _with_cap(spec: Spec, way: str, had_one: bool, units: Fraction) -> Variant:
    rule, money = "payout.maximum", spec.currency.format
    cap_minor = int(units * spec.currency.minor_per_unit)
    reading = Reading(value=way, options=CAPS, basis="assumed", rule=rule)
    limit = Limit(value=cap_minor, basis="assumed", rule=rule)
    changed = replace(
        spec,
        readings=spec.readings | {"max_payout": reading},
        limits=spec.limits | {"max_payout_minor": limit},
    )
    says = f"{CAPS[way].removesuffix('.').removesuffix(' apart')} at {money(cap_minor)}, where"
    if had_one and isinstance(written := spec.limits["max_payout_minor"].value, int):
        says += f" the rules say {money(written)}."
        return Variant("max_payout_minor", str(cap_minor), changed, says, rule, size=2)
    says += " the rules have no cap."
    return Variant(f"max_payout_minor.{way}", str(cap_minor), changed, says, rule, size=3)
