"""A round of a table game, as its spec lays it out."""

from dataclasses import replace

from certification.core.interface.layout import Holder, Layout, Wager
from certification.core.interface.opening import OpeningMove
from game.cards import STANDARD_DECK
from game.families.table.model import Deal
from specs.families.table.rules import RuleId, TableRules, TableWager
from specs.families.table.vocabulary import Holder as HolderName
from specs.model import Spec

COLUMN_OF_HOLDER: dict[HolderName, str] = {
    "player": "player_cards",
    "dealer": "dealer_cards",
    "community": "community",
}
_SUBJECTS = {"dealer": "The dealer's cards", "community": "The community cards"}
_LIKELY_HEADERS = {
    "player_cards": "playerhand holecards hole seat pcards cards hand",
    "dealer_cards": "dealerhand dealer banker house dcards",
    "community": "board communitycards shared table flop",
}


def layout(spec: Spec) -> Layout:
    rules = TableRules.of(spec)
    holders = []
    for name, column in COLUMN_OF_HOLDER.items():
        if places := rules.places[name]:
            holders.append(Holder(column=column, text=name, size=len(places), places=places))
    wagers = tuple(_wager(rules, wager) for wager in rules.wagers.values())
    staked = [wager.column for wager in wagers if wager.column]
    likely = {column: f"{column.replace('_', '')}bet" for column in staked}
    if len(raises := [wager.column for wager in wagers if wager.kind == "raise"]) == 1:
        likely[raises[0]] += " raise call"
    sides = tuple(wager.column for wager in wagers if wager.kind == "side")
    return Layout(
        currency=spec.currency,
        deck=STANDARD_DECK,
        holders=tuple(holders),
        first_places=tuple(first_places(rules)),
        wagers=wagers,
        opening=OpeningMove(Deal, {"ante_minor": rules.base_wager.id, "side_bets_minor": sides}),
        columns=(*staked, *(holder.column for holder in holders)),
        fairness_subjects={holder.text: _SUBJECTS[holder.text] for holder in holders[1:]},
        slow_solve="the main game of a Hold'em table game",
        likely_headers=likely | {x.column: _LIKELY_HEADERS[x.column] for x in holders},
        step_minor=rules.stake_step_minor,
        step_setting="stake_step_minor",
        max_payout_minor=None if rules.max_payout == "none" else rules.max_payout_minor,
        cap_settings=("max_payout_minor",),
    )


def first_places(rules: TableRules) -> list[int]:
    """The player's own cards that her first decision sees, or all of them if it sees none."""
    own = rules.places["player"]
    return [place for place in own if place in rules.decisions[0].seen] or list(own)


def places_needed(rules: TableRules, wager: TableWager) -> set[int]:
    """The cards without which a wager cannot be settled."""
    return {place for hand in _hands_settled_on(rules, wager) for place in hand}


def _hands_settled_on(rules: TableRules, wager: TableWager) -> list[frozenset[int]]:
    hands = [wager.hand if wager.tables else None, wager.dealer_hand]
    if wager.on_showdown:
        hands += [rules.player_hand, rules.dealer_hand]
    return [frozenset(hand.places) for hand in hands if hand]


def _wager(rules: TableRules, wager: TableWager) -> Wager:
    step = rules.stake_step_minor
    decisions = [decision for decision in rules.decisions if decision.wager == wager.id]
    needed = places_needed(rules, wager) if wager.stands_on_fold else set()
    hands = _hands_settled_on(rules, wager)
    for decision in decisions:
        if any(decision.raises.values()):
            seen = frozenset(decision.seen).intersection(rules.player_hand.places)
            needed |= seen
            hands.append(seen)
    common = Wager(
        id=wager.id,
        text=wager.text,
        kind="bonus",
        column=wager.id,
        places_needed=frozenset(needed),
        hands=tuple(hands),
        needs_ante=wager.needs_ante,
        fixed_prizes=wager.fixed_prizes,
        comes_back_on_a_line=wager.stake_returned,
    )
    if wager is rules.base_wager:
        offered = range(rules.ante_min_minor, rules.ante_max_minor + 1, step)
        limits = ("ante_min_minor", "ante_max_minor")
        return replace(
            common, kind="ante", offered=offered, quoted=offered[0], limits=limits, rule=RuleId.ANTE
        )
    if wager.stake == "ante":
        is_loose = any(decision.takes_back for decision in decisions)
        return replace(common, kind="matching", can_be_taken_back=is_loose, rule=RuleId.ANTE)
    if wager.stake == "side":
        offered = range(wager.min_minor, wager.max_minor + 1, step)
        limits = (f"{wager.id}_min_minor", f"{wager.id}_max_minor")
        return replace(common, kind="side", offered=offered, limits=limits, rule=wager.stake_rule)
    if wager.stake == "raise":
        multiples = sorted({times for decision in decisions for times in decision.raises})
        return replace(common, kind="raise", offered=tuple(multiples), rule=RuleId.FOLD)
    return replace(common, column="", rides_on=wager.rides_on)
