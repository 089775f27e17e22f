"""How a table game's rule sheets speak of its wagers."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from certification.families.table.sheet_rules import multiples_stated, qualifier_stated
from certification.rules.sheets.hand_names import HandName
from certification.rules.sheets.numbers import NumberReader
from certification.rules.sheets.reading import SheetText
from certification.rules.sheets.terms import Offer, SheetTerms, Stated, name_pattern
from specs.families.table.rules import MAIN, RuleId, TableRules, TableWager
from specs.families.table.vocabulary import WagerEntry, game_of
from specs.model import Condition, Limit, Reading, Spec
from specs.pays import won_minor

_CAP = r"\bmax(imum)?\.? (aggregate )?(pay ?out|win)|\bcapped\b"
_CAP_OPTIONS = {
    "per_round": "The winnings of all the wagers together are capped.",
    "per_wager": "Each wager's winnings are capped.",
}
_RAISES = r"\b(raise|call)\b"


class TableTerms(SheetTerms):
    def offers_in(self, spec: Spec) -> list[Offer]:
        wagers = game_of(spec).wagers
        sides = {wager.id: _name(wager) for wager in wagers if wager.stake == "side"}
        antes = [_name(wager) for wager in wagers if wager.stake == "ante"]
        of_antes = "|".join([r"\bantes?\b", r"\b(equal|main|table) (bets?|limits?)\b", *antes])
        # A clause about a side bet may speak of the ante too, but its amounts are not the ante's.
        of_sides = "|".join([r"\bside (bets?|wagers?)\b", *sides.values()])
        return [
            Offer("stake_step_minor", about=r"\b(steps?|multiples|increments) of\b"),
            Offer(
                "ante_max_minor", "ante_min_minor", about=rf"^(?:(?!{of_sides}).)*?(?:{of_antes})"
            ),
            *(
                Offer(f"{bet}_max_minor", f"{bet}_min_minor", about=rf"{name}|\bside bets\b")
                for bet, name in sides.items()
            ),
            Offer("max_payout_minor", about=_CAP),
        ]

    def wager_names(self, spec: Spec) -> dict[str, str]:
        sides = {wager.id: _name(wager) for wager in game_of(spec).wagers if wager.stake == "side"}
        return {MAIN: name_pattern(MAIN), **sides}

    def table_names(self, spec: Spec) -> dict[str, str]:
        names = {table: [name_pattern(table)] for table in spec.pay_tables}
        for wager in TableRules.of(spec).wagers.values():
            for table in wager.tables if len(wager.tables) == 1 else ():
                names[table] += [name_pattern(wager.text), *[_RAISES] * (wager.stake == "raise")]
        return {table: "|".join(patterns) for table, patterns in names.items()}

    def own_names(self, spec: Spec) -> list[str]:
        names = [*(wager["text"] for wager in spec.game["wagers"]), *spec.pay_tables]
        return [name_pattern(name) for name in sorted(names, key=len, reverse=True)]

    def stakes_minor(self, spec: Spec) -> set[int]:
        rules = TableRules.of(spec)
        multiples = {times for decision in rules.decisions for times in decision.raises}
        ends = (rules.ante_min_minor, rules.ante_max_minor)
        prizes = {
            won_minor(line.pay, spec.currency.minor_per_unit)
            for wager in rules.wagers.values()
            for lines in (wager.tables.values() if wager.fixed_prizes else ())
            for line in lines
        }
        return {times * ante for times in multiples for ante in ends} | prizes

    def misreading(self, spec: Spec, table: str, words: str) -> str:
        """A pay "for 1" takes in the stake, and so is one less than the same pay "to 1"."""
        wager = _paid_by(spec, table)
        odds = re.search(r"\d[ -](to|for)[ -](1|one)\b", words, re.IGNORECASE)
        if odds and wager.fixed_prizes:
            return "the sheet gives odds, where the wager has fixed prizes"
        if odds and wager.stake != "bonus" and (odds[1].lower() == "to") != wager.stake_returned:
            kept = "returns" if wager.stake_returned else "keeps"
            return f'the sheet pays it "{odds[1]} 1", where the wager {kept} the stake'
        return ""

    def said_in_rules(self, spec: Spec, sheet: SheetText, reader: NumberReader) -> list[Stated]:
        return [*qualifier_stated(spec, sheet), *multiples_stated(spec, sheet, reader)]

    def fitted(self, template: Spec, text: str) -> Spec:
        """Without the side bets and bonuses that the sheet never names, and with its cap."""
        optional = (x for x in game_of(template).wagers if x.stake in ("side", "bonus"))
        unsaid = {x.id for x in optional if not re.search(_name(x), text, re.IGNORECASE)}
        wagers = [wager for wager in template.game["wagers"] if wager["id"] not in unsaid]
        kept = [x for x in TableRules.of(template).wagers.values() if x.id not in unsaid]
        dropped = {f"{bet}_{end}_minor" for bet in unsaid for end in ("min", "max")}
        limits = {name: limit for name, limit in template.limits.items() if name not in dropped}
        readings = dict(template.readings)
        if re.search(rf"(?<!no )(?<!not )(?:{_CAP})", text, re.IGNORECASE):
            rule = RuleId.MAX_PAYOUT.value
            limits.setdefault("max_payout_minor", Limit(1, "assumed", rule))
            readings.setdefault("max_payout", Reading("per_round", _CAP_OPTIONS, "assumed", rule))
        else:
            limits.pop("max_payout_minor", None)
            readings.pop("max_payout", None)
        return replace(
            template,
            game=template.game | {"wagers": wagers},
            pay_tables={table: lines for wager in kept for table, lines in wager.tables.items()},
            limits=limits,
            readings=readings,
        )

    def condition(
        self, spec: Spec, wager: str, name: HandName, table: Sequence[HandName]
    ) -> Condition:
        when = replace(name.when, wilds=())
        if (
            when.category == "royal_flush"
            and when.category not in _paid_by(spec, wager).hand.ranking.order
        ):
            return Condition("straight_flush", ("A",))
        # The template knows whether a row such as "Straight or better" takes in the hands above it.
        alike = (x.when for x in spec.pay_tables[wager] if replace(x.when, or_better=False) == when)
        return next(alike, when)


def _name(wager: WagerEntry) -> str:
    return "|".join(dict.fromkeys(map(name_pattern, (wager.text, wager.id))))


def _paid_by(spec: Spec, table: str) -> TableWager:
    return next(wager for wager in TableRules.of(spec).wagers.values() if table in wager.tables)


TERMS = TableTerms()
