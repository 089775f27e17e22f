"""A Wild Five round as a view, with the rule behind each amount, and its controls."""

from certification.core.interface.controls import (
    Button,
    Controls,
    PayTable,
    pay_in_words,
    prize_in_words,
)
from certification.core.interface.round_view import Outcome, RoundView
from certification.core.wording import in_words
from game.cards import Cards, show_cards
from game.families.wild_five.model import (
    Deal,
    Dealt,
    Fold,
    Play,
    Revealed,
    Settled,
    Showdown,
    WagerResult,
)
from game.money import Paid, Staked
from game.round import Step


def add_step(view: RoundView, step: Step) -> None:
    match step.move:
        case Deal() as deal:
            view.step.choice = f"deal, with an Ante of {view.money(deal.ante_minor)}"
            view.stakes = deal.stakes_minor()
        case Play(play_minor, discard):
            choice = f"discard {discard}" if discard else "stand"
            view.step.choice = f"play {view.money(play_minor)} and {choice}"
            view.stakes["play"] = play_minor
            view.chosen["discard"] = (discard,) if discard else ()
    for event in step.events:
        match event:
            case Staked():
                view.stake(event)
            case Dealt():
                view.deal(event.cards)
            case Revealed():
                view.turn({"dealer_cards": event.dealer_cards, "community": event.community})
            case Showdown():
                _add_showdown(view, event)
            case Settled():
                view.result = view.step.facts["result"] = event.result
                view.settle([_outcome(view, result) for result in event.wagers])
            case Paid():
                view.pay(event)


def _add_showdown(view: RoundView, showdown: Showdown) -> None:
    player, dealer = view.hand("player_cards"), view.hand("dealer_cards")
    discard = showdown.dealer_discard
    player.name, dealer.name = showdown.player_hand, showdown.dealer_hand
    dealer.marked = view.recorded["dealer_discard"] = (discard,) if discard else ()
    view.qualified = showdown.qualified
    _mark_kept(view, "Player", player.cards, view.chosen.get("discard", ()))
    _mark_kept(view, "Dealer", dealer.cards, dealer.marked)

    choice = f"discards {discard}" if discard else "stands"
    qualifies = "qualifies" if showdown.qualified else "does not qualify"
    what = (
        f"The dealer {choice}, and {qualifies} with {in_words(dealer.name).lower()}."
        f" The player has {in_words(player.name).lower()}"
    )
    view.note(what, None, showdown.dealer_rule or "")
    view.step.facts |= {
        "player_hand": player.name,
        "dealer_discard": discard.name if discard else None,
        "dealer_hand": dealer.name,
        "qualified": showdown.qualified,
    }


def _mark_kept(view: RoundView, label: str, cards: Cards, discarded: Cards) -> None:
    for row in view.step.cards:
        if row.label == label:
            row.marked = show_cards(card for card in cards if card not in discarded)


def _outcome(view: RoundView, result: WagerResult) -> Outcome:
    on_a_line = f", on the line {in_words(result.line).lower()}" if result.line else ""
    return Outcome(
        wager=result.wager,
        stake_minor=result.stake_minor,
        returned_minor=result.returned_minor,
        rule=result.rule,
        words=f"{view.wager(result.wager).text} returns{on_a_line}",
        table=result.wager,
        line=result.line or "",
        cut_minor=result.cut_minor,
    )


def controls(view: RoundView, meter_minor: int) -> Controls:
    play_minor = view.stakes.get("play", 0)
    tables = ("bonus", "wild_5", "wild_7", "ante", "play")
    notes = ["A tie pushes Ante, Bonus and Play. A loss loses them."]
    if (cap_minor := view.layout.max_payout_minor) is not None:
        notes.append(f"Maximum payout: {view.money(cap_minor)}.")
    return Controls(
        keys={"ante": "a", "wild_5": "w", "wild_7": "s", "play": "p"},
        buttons=[Button(name="fold", label="Fold", key="f", move=Fold(), hint="fold")],
        marking=True,
        confirm=Play(play_minor, *view.chosen.get("discard", ())) if play_minor else None,
        prompt="Tap Play to bet, and a card to discard it if you wish. Or fold.",
        pay_tables=[_pay_table(view, name) for name in tables if name in view.spec.pay_tables],
        notes=notes,
    )


def _pay_table(view: RoundView, name: str) -> PayTable:
    wager, currency = view.wager(name), view.spec.currency
    rows = []
    for line in view.spec.pay_tables[name]:
        pay = prize_in_words(line.pay, currency) if wager.fixed_prizes else pay_in_words(line.pay)
        rows.append((in_words(line.id), pay))
    if wager.kind in ("matching", "side"):
        rows.append(("All others", "lose" if wager.kind == "side" else "push"))
    return PayTable(wager.text, rows)
