"""A draft spec, from a template and a rule sheet.

It states a pay, limit or return only where the line that it cites passes the same check as in
`certify`. Everything else carries a `to_do`, and a spec that has one cannot pass.
"""

import json
import re
import statistics
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from certification.play.scenarios.generated import behaviours_shown
from certification.rules.drafts.carrying import carried_over
from certification.rules.drafts.limits import currencies_in, drafted_limits
from certification.rules.drafts.pays import NOT_FOUND, UNSURE, drafted_table, find_pays
from certification.rules.drafts.returns import drafted_returns, with_rivals_marked
from certification.rules.drafts.rules import (
    drafted_rules,
    rules_still_needed,
    without_behaviours_lacking,
)
from certification.rules.drafts.sentences import Sentence, sentences_of
from certification.rules.sheets.cited_values import Citations
from certification.rules.sheets.editions import recorded_fingerprints
from certification.rules.sheets.following import fingerprints, moves_between
from certification.rules.sheets.numbers import NumberReader
from certification.rules.sheets.qualifiers import OF_A_WIN
from certification.rules.sheets.reading import SheetText, one_line
from certification.rules.sheets.terms import SheetTerms, terms_of
from specs.errors import InvalidSpecError, Problem
from specs.links import accounted_lines
from specs.loader import spec_from_document
from specs.model import Currency, Limit, OtherCurrency, PayLine, Reading, SetAside, Sheet, Spec
from specs.pays import ROUNDINGS, is_whole
from specs.settings import limit_paths

_VERSION = re.compile(r"\b(?:(?:version|revision|rev\.?|release):? ?v?|v)(\d+(?:\.\w+)*)", re.I)
PartT = TypeVar("PartT", PayLine, Limit)
_LONGEST_READ = 600
"""A longer sentence only becomes a rule."""
_CHOOSE = "Choose the value that the sheet gives, and its basis."


def draft_spec(template: Spec, sheet: SheetText, earlier: Iterable[SheetText] = ()) -> Spec:
    """If the template was written from an earlier edition of the sheet, its work is kept."""
    terms = terms_of(template)
    reader = NumberReader(*template.currencies().values())
    title = _title(template, sheet)
    sentences = sentences_of(sheet, title, terms.own_names(template), reader)
    draft, left = _with_values(terms.fitted(template, sheet.text), sentences, terms, reader)
    name = "-".join(re.findall("[a-z0-9]+", title.lower()))[:60].strip("-")
    record = Sheet(title, sheet.sha256, fingerprints(sheet.lines))
    draft = _checked(replace(draft, id=name or "draft", title=title, sheet=record), sheet, terms)

    if naming := next((x for x in left if _names_the_version(x)), None):
        left.remove(naming)
        aside = SetAside(naming.lines, "It only identifies the sheet.", "Confirm that.")
        draft = replace(draft, version=_VERSION.findall(naming.text)[0][:50], set_aside=(aside,))

    moves = moves_between(recorded_fingerprints(template.sheet, earlier), sheet.lines)
    if len(moves.places) > len(moves.removed):
        new = set(moves.added)
        draft = replace(
            draft, set_aside=tuple(x for x in draft.set_aside if new & {*x.sheet_lines})
        )
        draft = carried_over(draft, template, moves)
        accounted = accounted_lines(draft)
        left = [x for x in left if new & {*x.lines} or not accounted.issuperset(x.lines)]

    draft = replace(draft, rules=(*draft.rules, *drafted_rules(draft, left)))
    if not problems_of(complete := _with_needed_rules(draft, template)):
        draft = without_behaviours_lacking(draft, behaviours_shown(complete))
    return _with_needed_rules(draft, template)


def problems_of(draft: Spec) -> Sequence[Problem]:
    """A sheet can contradict its template, or itself. The draft is still the best start."""
    try:
        spec_from_document(draft.document(), draft.id)
    except InvalidSpecError as error:
        return error.problems
    return ()


def as_text(draft: Spec) -> str:
    """One line for each pay, limit and rule, so that each is one edit."""

    def flat(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def laid_out(value: object, indent: str) -> str:
        inner = f"{indent}  "
        if isinstance(value, list) and value and isinstance(value[0], dict):
            rows = [laid_out(x, inner) if "limits" in x else flat(x) for x in value]
        elif isinstance(value, dict) and any(isinstance(x, dict | list) for x in value.values()):
            if "basis" in value:
                return flat(value)
            rows = [f"{flat(key)}: {laid_out(part, inner)}" for key, part in value.items()]
        else:
            return flat(value)
        opening, closing = "[]" if isinstance(value, list) else "{}"
        return f"{opening}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{closing}"

    return f"{laid_out(draft.document(), '')}\n"


def _title(template: Spec, sheet: SheetText) -> str:
    for line in [line for line in sheet.lines if line.strip()][:3]:
        text = _VERSION.sub("", one_line(line)).replace("()", "").strip("#*=,-\u2013 ")
        is_a_name = text[-1:] not in ("", ".") and len(text) < 100
        if is_a_name and not re.fullmatch("(game )?rules", text, re.IGNORECASE):
            return text
    return one_line(sheet.name.rpartition(".")[0])[:100] or template.title


def _names_the_version(sentence: Sentence) -> bool:
    """And says no more, since the draft sets it aside."""
    says_more = OF_A_WIN.search(sentence.text) or re.search(r"[%£$€¥]", sentence.text)
    return bool(_VERSION.search(sentence.text)) and len(sentence.text) < 120 and not says_more


def _with_values(
    template: Spec, sentences: list[Sentence], terms: SheetTerms, reader: NumberReader
) -> tuple[Spec, list[Sentence]]:
    """With the sentences that say more than a pay or a return."""
    readable = [x for x in sentences if len(x.text) <= _LONGEST_READ]
    found = find_pays(template, readable, terms, reader)
    offers = terms.offers_in(template)
    of_pays = {pay.sentence for pay in found}
    prose = [sentence for sentence in readable if sentence not in of_pays]

    def limits_in(currency: Currency) -> dict[str, Limit]:
        limits: dict[str, Limit] = {}
        for offer in offers:
            limits |= drafted_limits(template, offer, currency, prose, reader)
        for name in template.limits.keys() - {x for offer in offers for x in offer.limits}:
            limit = template.limits[name]
            limits[name] = Limit(limit.value, "assumed", limit.rule, to_do=NOT_FOUND)
        return limits

    own, *others = currencies_in(template, readable, reader)
    other_currencies = []
    for currency in others:
        money = {name: x for name, x in limits_in(currency).items() if name.endswith("_minor")}
        if any(limit.basis == "stated" for limit in money.values()):
            other_currencies.append(OtherCurrency(currency=currency, limits=money))
    # Only the shape of the game is taken from the template, and none of its claims.
    draft = replace(
        template,
        version="",
        currency=own,
        limits=limits_in(own),
        other_currencies=tuple(other_currencies),
        readings={
            name: Reading(reading.value, reading.options, "assumed", reading.rule, to_do=_CHOOSE)
            for name, reading in template.readings.items()
        },
        top_award_odds_shown={},
        set_aside=(),
        scenario_limits={},
        declared_rtp=(),
        rules=(),
        defects=(),
        scenarios=(),
    )
    draft = terms.with_columns(draft, statistics.mode([len(x.row.pays) for x in found] or [1]))
    tables = {wager: drafted_table(draft, wager, found, terms) for wager in template.pay_tables}
    draft = replace(draft, pay_tables={wager: tuple(table) for wager, table in tables.items()})
    if not all(is_whole(line.pay) for _, line in draft.pay_lines()):
        rounding = Reading("down", ROUNDINGS, "assumed", "pay.rounding", to_do=_CHOOSE)
        draft = replace(draft, readings={"rounding": rounding} | draft.readings)

    returns = list(drafted_returns(draft, prose, terms, reader))
    used = [pay for table in tables.values() for pay in table.values() if pay]
    unused = {pay.sentence for pay in found if pay not in used or pay.row.says_more}
    done = {pay.sentence for pay in used} - unused
    done = done.union(*(of_return for of_return, _ in returns))
    left = [sentence for sentence in sentences if sentence not in done]
    return replace(
        draft, declared_rtp=with_rivals_marked([declared for _, declared in returns])
    ), left


def _checked(draft: Spec, sheet: SheetText, terms: SheetTerms) -> Spec:
    """What its own line does not bear out is no longer stated."""
    unfound = {x.path for x in Citations(draft, sheet, terms).values() if not x.found}

    def checked(part: PartT, path: str) -> PartT:
        return replace(part, basis="assumed", to_do=UNSURE) if path in unfound else part

    def limits(place: str, own: dict[str, Limit]) -> dict[str, Limit]:
        return {name: checked(limit, f"{place}.{name}.value") for name, limit in own.items()}

    own_place, *other_places = limit_paths(draft)
    return replace(
        draft,
        pay_tables={
            wager: tuple(checked(x, f"$.pay_tables.{wager}[{n}].pay") for n, x in enumerate(table))
            for wager, table in draft.pay_tables.items()
        },
        limits=limits(own_place, draft.limits),
        other_currencies=tuple(
            replace(other, limits=limits(place, other.limits))
            for place, other in zip(other_places, draft.other_currencies, strict=True)
        ),
    )


def _with_needed_rules(draft: Spec, template: Spec) -> Spec:
    return replace(draft, rules=(*draft.rules, *rules_still_needed(draft, template)))
