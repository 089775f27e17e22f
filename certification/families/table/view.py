"""A round of a table game as a view, with the rule behind each amount, and its controls."""

from certification.core.interface.controls import (
    Button,
    Controls,
    PayTable,
    pay_in_words,
    prize_in_words,
)
from certification.core.interface.round_view import Outcome, RoundView
from certification.core.wording import in_words
from certification.families.table.layout import COLUMN_OF_HOLDER
from game.families.table.engine import multiples_open
from game.families.table.model import (
    Asked,
    Check,
    Compared,
    Deal,
    Fold,
    Raise,
    Resolved,
    TakeBack,
    Turned,
    WagerOutcome,
)
from game.money import Paid, Staked
from game.round import Step
from specs.families.table.rules import RESULTS, Decision, Payoff, RuleId, TableRules, TableWager
from specs.families.table.vocabulary import DecisionEntry, game_of

_PLAYER, _DEALER, _COMMUNITY = (COLUMN_OF_HOLDER[x] for x in ("player", "dealer", "community"))
_ENDINGS = {"win": "wins", "push": "pushes", "lose": "loses", "fold": "is lost to the fold"}
_ACTIONS = {"win": "1 to 1", "push": "push", "lose": "lose"}
_NUMBER_KEYS = dict(enumerate("1234567890", start=1))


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
            if not ante_minor and view.layout.has_bets_played_alone:
                view.step.choice = "deal, with no ante"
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


def controls(view: RoundView, meter_minor: int) -> Controls:
    rules = TableRules.of(view.spec)
    due = next((each for each in rules.decisions if each.id == view.asked), None)
    keys = {bet.id: _NUMBER_KEYS.get(n, "") for n, bet in enumerate(rules.side_bets, start=1)}
    return Controls(
        keys={rules.base_wager.id: "a"} | keys,
        buttons=_buttons(rules, view.stake_on(view.layout.ante), due.wager if due else ""),
        headline=_question(view, rules, due) if due else "",
        pay_tables=_pay_tables(rules),
        notes=_notes(rules),
    )


def _buttons(rules: TableRules, ante_minor: int, spot: str) -> list[Button]:
    """One for each move that some decision offers. `spot` is the wager that is being decided."""
    decisions, buttons = rules.decisions, []
    if checks := [each for each in decisions if each.otherwise == "check"]:
        label = "Leave it" if all(each.takes_back for each in checks) else "Check"
        buttons.append(Button(name="check", label=label, key="k", move=Check(), hint=label.lower()))
    if any(each.otherwise == "fold" for each in decisions):
        buttons.append(Button(name="fold", label="Fold", key="f", move=Fold(), hint="fold"))
    if any(each.takes_back for each in decisions):
        take_back = Button(
            name="take_back",
            label="Take back",
            key="r",
            move=TakeBack(),
            hint="take back",
            spot=spot,
        )
        buttons.append(take_back)
    for times in sorted({times for each in decisions for times in each.raises}):
        bet = Button(
            name=f"times-{times}",
            label=f"{times}x",
            key=_NUMBER_KEYS.get(times, ""),
            move=Raise(times * ante_minor),
            hint="bet",
            spot=spot,
        )
        buttons.append(bet)
    return buttons


def _question(view: RoundView, rules: TableRules, due: Decision) -> str:
    wager = rules.wagers[due.wager].text
    if due.takes_back:
        return f"Take back {wager}, or leave it."
    seen = view.hand(_PLAYER).cards + view.hand(_COMMUNITY).cards
    multiples = " or ".join(f"{times}x" for times in multiples_open(rules, due, seen))
    bet = f", or bet {multiples} the ante on {wager}" if multiples else ""
    return f"{due.otherwise.capitalize()}{bet}."


def _pay_tables(rules: TableRules) -> list[PayTable]:
    users: dict[Payoff, list[TableWager]] = {}
    for wager in rules.wagers.values():
        for payoff in dict.fromkeys(x for x in wager.payoffs.values() if x.table):
            users.setdefault(payoff, []).append(wager)
    tables = []
    for payoff, (wager, *others) in users.items():
        if wager.fixed_prizes:
            rows = [(x.text, prize_in_words(x.pay, rules.currency)) for x in payoff.lines]
        else:
            rows = [(x.text, pay_in_words(x.pay, wager.stake_returned)) for x in payoff.lines]
        if payoff.lines[-1].when.category and wager.stake != "bonus":
            rows.append(("All others", _ACTIONS[payoff.otherwise]))
        tables.append(PayTable(in_words(payoff.table) if others else wager.text, rows))
    return tables


def _notes(rules: TableRules) -> list[str]:
    notes = [_showdown_in_words(wager) for wager in rules.wagers.values() if wager.on_showdown]
    if needs := rules.qualifies_with:
        notes.insert(0, f"The dealer qualifies with {needs.in_words()} or better.")
    if rules.max_payout != "none":
        notes.append(f"Maximum payout: {rules.currency.format(rules.max_payout_minor)}.")
    return notes


def _showdown_in_words(wager: TableWager) -> str:
    payoffs = [wager.payoffs[result] for result in RESULTS]
    pays = ["by its table" if x.table else _ACTIONS[x.otherwise] for x in payoffs]
    compared, unqualified = pays[:3], pays[3:]
    words = f"{wager.text}: win {compared[0]}, tie {compared[1]}, loss {compared[2]}."
    if unqualified != compared:
        ways = unqualified[:1] if len(set(unqualified)) == 1 else unqualified
        words += f" If the dealer does not qualify: {', '.join(ways)}."
    return words
