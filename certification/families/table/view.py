"""A round of a table game as a view, with the rule behind each amount."""

from certification.families.table.layout import COLUMN_OF_HOLDER
from certification.round_view import Outcome, RoundView
from certification.wording import in_words
from game.families.table.model import (
    Asked,
    Check,
    Compared,
    Deal,
    Raise,
    Resolved,
    TakeBack,
    Turned,
    WagerOutcome,
)
from game.money import Paid, Staked
from game.round import Step
from specs.families.table.rules import RuleId
from specs.families.table.vocabulary import DecisionEntry, game_of

_PLAYER, _DEALER, _COMMUNITY = (COLUMN_OF_HOLDER[x] for x in ("player", "dealer", "community"))
_ENDINGS = {"win": "wins", "push": "pushes", "lose": "loses", "fold": "is lost to the fold"}


def add_step(view: RoundView, step: Step) -> None:
    _add_move(view, step)
    for event in step.events:
        match event:
            case Staked():
                view.stakes[event.wager] = view.stakes.get(event.wager, 0) + event.amount_minor
                view.stake(event, f"decision.{view.asked}" if view.asked else "")
            case Turned(player_cards, dealer_cards, community):
                view.turn({_PLAYER: player_cards, _DEALER: dealer_cards, _COMMUNITY: community})
            case Asked():
                view.asked = view.step.facts["decision"] = event.decision
            case Compared():
                _add_showdown(view, event)
            case Resolved():
                _add_outcomes(view, event)
            case Paid():
                view.pay(event)


def _add_move(view: RoundView, step: Step) -> None:
    due = _decision_due(view)
    wager = "a wager"
    if due:
        wager = view.wager(due.raise_.wager if due.raise_ else due.take_back).text
    match step.move:
        case Deal(ante_minor, side_bets_minor):
            view.step.choice = f"deal, with an ante of {view.money(ante_minor)}"
            if not step.events:
                antes = view.layout.wagers_of("ante", "matching")
                view.stakes = {ante.id: ante_minor for ante in antes} | side_bets_minor
        case Raise(amount_minor):
            view.step.choice = f"bet {view.money(amount_minor)} on {wager}"
        case TakeBack():
            view.step.choice = f"take back {wager}"
        case Check() if due and due.take_back:
            view.step.choice = f"leave {wager} on the table"


def _decision_due(view: RoundView) -> DecisionEntry | None:
    return next((each for each in game_of(view.spec).decisions if each.id == view.asked), None)


def _add_showdown(view: RoundView, compared: Compared) -> None:
    view.result, view.qualified = compared.result, compared.qualified
    view.hand(_DEALER).name = compared.dealer_hand
    his, hers = in_words(compared.dealer_hand).lower(), in_words(compared.player_hand).lower()
    has, rule = "has", "ranking.order"
    if game_of(view.spec).dealer_qualifies_with:
        has = "qualifies with" if compared.qualified else "does not qualify with"
        rule = RuleId.QUALIFY
    view.note(f"The dealer {has} {his}. The player has {hers}", None, rule)
    view.step.facts |= {
        "dealer_hand": compared.dealer_hand,
        "qualified": compared.qualified,
        "result": compared.result,
    }


def _add_outcomes(view: RoundView, resolved: Resolved) -> None:
    view.asked = ""
    if resolved.folded:
        view.result = view.step.facts["result"] = "fold"
    view.hand(_PLAYER).name = view.step.facts["player_hand"] = resolved.player_hand
    view.settle([_outcome(view, each) for each in resolved.wagers])


def _outcome(view: RoundView, each: WagerOutcome) -> Outcome:
    if each.table:
        ending = f"hits the line {in_words(each.outcome).lower()}"
    elif each.stake_minor or each.returned_minor:
        ending = _ENDINGS.get(each.outcome, each.outcome)
    else:
        ending = "is not earned"
    return Outcome(
        wager=each.wager,
        stake_minor=each.stake_minor,
        returned_minor=each.returned_minor,
        rule=RuleId.FOLD if each.outcome == "fold" else f"wager.{each.wager}",
        words=f"{view.wager(each.wager).text} {ending}, and returns",
        table=each.table,
        line=each.outcome if each.table else "",
        cut_minor=each.cut_minor,
    )
