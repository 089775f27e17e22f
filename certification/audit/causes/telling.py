"""The causes that a search found, in the game's words."""

from collections.abc import Callable, Mapping, Sequence

from certification.audit.causes.changes import Case
from certification.audit.causes.proof import Cause
from certification.core.interface.layout import Layout
from certification.core.results.explanation import Explanation, ShownRound
from certification.core.vocabulary import spaced
from certification.core.wording import counted
from specs.model import Currency

_ROUNDS_SHOWN = 5
_CHANGES_TOLD = 4
_HANDS_SHOWN = 3
_STRAY_SHARE = 0.05
"""If more wrong rounds than this are left, the changes may be only near the true one."""


def explanations_of(
    causes: Sequence[Cause[Case]], wrong: int, shown: Callable[[Case], ShownRound]
) -> list[Explanation]:
    """`wrong` rounds were found in all."""
    explained = sum(cause.effect.mended for cause in causes)
    is_partial = any(
        x.effect.alike - explained > max(1, _STRAY_SHARE * explained) for x in causes[:1]
    )
    return [
        Explanation(
            says=_says(cause),
            support=_support(cause, causes, wrong),
            rounds=cause.effect.mended,
            changes=[change.setting for change in cause.changes],
            rule="" if cause.other_wagers else _shared([x.rule for x in cause.changes]),
            wager="" if cause.other_wagers else _shared([x.wager for x in cause.changes]),
            to_confirm=" or ".join(filter(None, (x.to_confirm for x in cause.changes))),
            is_partial=is_partial and not cause.is_a_misreading,
            larger=[change.says for change in cause.larger[:_CHANGES_TOLD]],
            shown=list(map(shown, cause.mended[:_ROUNDS_SHOWN])),
        )
        for cause in causes
    ]


def matches_of(causes: Sequence[Cause[Case]]) -> list[str]:
    """Each change of rules that was found to make every round right by itself."""
    if len(causes) != 1 or causes[0].after.wrong or causes[0].is_a_misreading:
        return []
    return [change.setting for change in causes[0].confirmed]


def _shared(names: list[str]) -> str:
    return str(names[0]) if len(set(names)) == 1 else ""


def _says(cause: Cause[Case]) -> str:
    changes = cause.changes
    if cause.other_wagers:
        wagers = " or ".join([changes[0].wager, *cause.other_wagers])
        lead = f"The total is wrong, and the error may be on {wagers}."
        return f"{lead} One change that fits: {changes[0].says}"
    if len(changes) == 1:
        return changes[0].says
    told = [f"({number}) {x.says}" for number, x in enumerate(changes[:_CHANGES_TOLD], start=1)]
    if more := len(changes) - len(told):
        told.append(f"There {'is' if more == 1 else 'are'} {more} more.")
    lead = f"{len(changes)} changes fit equally, and these rounds cannot tell them apart."
    if wager := _shared([change.wager for change in changes]):
        lead = f"{wager} is paid wrongly. {lead}"
    elif not changes[0].to_confirm and not _shared([change.rule for change in changes]):
        lead = f"The total is wrong. {lead}"
    return " ".join([lead, *told])


def _support(cause: Cause[Case], causes: Sequence[Cause[Case]], wrong: int) -> str:
    """How far the rounds bear it out."""
    effect, left = cause.effect, causes[-1].after.wrong
    subject = "That" if len(cause.changes) == 1 or cause.other_wagers else "Each"
    if effect.mended < wrong:
        least = "at least " if effect.mended_later and not effect.mends_all_later else ""
        text = f"{subject} explains {least}{effect.mended:,} of the {wrong:,} wrong rounds"
    elif wrong > 1:
        text = f"{subject} explains {'both' if wrong == 2 else f'all {wrong:,}'} wrong rounds"
    else:
        text = f"{subject} explains the one wrong round"
    if not left:
        together = (
            "the changes together" if causes[1:] else "it" if subject == "That" else "any one"
        )
        text += f", and with {together} every round is settled rightly"
    elif cause.reach:
        others = counted(effect.broken, "other round")
        text += f", but {others} followed the rules instead, all of them {cause.reach}"
    if effect.mended == 1 and not cause.is_a_misreading:
        text += ". One round cannot show whether it is the game's habit"
    if cause.larger:
        text += ". The totals allow a less likely change too"
    return f"{text}."


def cards_in_words(layout: Layout, cells: Mapping[str, str]) -> str:
    """From the columns of a round, with a bar between the hands of one."""
    labels = {x.column: x.text for x in layout.holders}
    amounts = [*layout.stake_columns, *(x.column for x in layout.reported if x.kind == "win")]
    parts = []
    for column in layout.columns:
        if column in cells and cells[column] and column not in amounts:
            hands = cells[column].split("|")
            more = f" and {len(hands) - _HANDS_SHOWN} more" if hands[_HANDS_SHOWN:] else ""
            label = labels.get(column, spaced(column)).capitalize()
            parts.append(f"{label}: {', '.join(hands[:_HANDS_SHOWN])}{more}")
    return "\n".join(parts)


def stakes_in_words(layout: Layout, stakes: Mapping[str, int], currency: Currency) -> str:
    placed = {layout.wager(name).text: currency.format(x) for name, x in stakes.items() if x}
    if len(stakes) == 1:
        return "".join(placed.values())
    return "\n".join(f"{wager} {amount}" for wager, amount in placed.items())
