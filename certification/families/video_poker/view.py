"""A video poker round as a view, with the rule behind each amount, and its controls."""

from certification.core.interface.controls import Button, Controls, PayTable
from certification.core.interface.round_view import WALLET_NAMES, Hand, Outcome, RoundView
from certification.core.wording import counted, in_words
from game.cards import show_cards
from game.families.video_poker.jackpot import award
from game.families.video_poker.model import (
    DOUBLE_DOWN_CARDS,
    Collect,
    Deal,
    Dealt,
    Double,
    DoubleDecided,
    DoubleShown,
    Draw,
    Drawn,
    Ended,
    Pick,
)
from game.families.video_poker.rules_applied import RULE_OF_ENDING, rule_of_double
from game.money import MICRO_PER_MINOR, Contributed, JackpotAwarded, Paid, Staked
from game.round import Move, Step
from specs.families.video_poker.rules import VideoPokerRules
from specs.pays import JACKPOT, Pay, column_of, exact_pay, won_minor

_DOUBLE_RESULTS = {"win": "You win", "push": "A push: you keep", "lose": "You lose. Your win is"}
_ENDINGS = {
    "double_count_limit": "That was the last double allowed. ",
    "double_win_limit": "A double could take this past the limit. ",
}


def add_step(view: RoundView, step: Step) -> None:
    _add_move(view, step.move)
    view.step.facts["ended"] = None
    for event in step.events:
        match event:
            case Staked():
                view.note("Staked", event.amount_minor, "stakes.total")
            case Contributed():
                whole_minor, part = divmod(event.amount_micro, MICRO_PER_MINOR)
                added = view.note("Added to the meter", whole_minor, "jackpot.contribution")
                point = "." if part and not view.spec.currency.decimals else ""
                added.amount += point + f"{part:04}".rstrip("0")
            case Dealt():
                view.deal(event.cards)
            case Drawn():
                _add_draw(view, event)
            case JackpotAwarded():
                meter = view.money(event.meter_before_micro // MICRO_PER_MINOR)
                what = f"The whole award, from a meter of {meter}"
                view.note(what, event.award_minor, "jackpot.share")
            case DoubleShown():
                view.hands.setdefault("doubles", []).append(Hand((event.up_card,)))
                view.step.facts["shown"] = view.lay("To beat", (event.up_card,)).cards
            case DoubleDecided() if "doubles" in view.hands:
                _add_double(view, event)
            case Paid():
                view.pay(event)
            case Ended():
                view.step.facts["ended"] = event.reason
                if rule := RULE_OF_ENDING.get(event.reason):
                    view.note("The win was collected at a limit", None, rule)


def _add_move(view: RoundView, move: Move) -> None:
    match move:
        case Deal(price_minor, hands, coins):
            view.stakes = {"price": price_minor, "coins": coins, "hands": hands}
            bet = counted(hands, "hand")
            if coins != 1 or "coins_max" in view.spec.limits:
                bet += f" of {counted(coins, 'coin')}"
            view.step.choice = f"deal {bet} at {view.money(price_minor)}"
        case Draw(hold):
            view.chosen["held"] = hold
            view.step.choice = f"hold {show_cards(hold) or 'nothing'}"
        case Pick(position):
            view.step.choice = f"pick card {position}"


def _add_draw(view: RoundView, drawn: Drawn) -> None:
    view.hands["final"] = [Hand(x.cards, (), x.line, x.win_minor) for x in drawn.hands]
    view.recorded["win"] = drawn.win_minor
    pays = {line.id: line.pay for line in view.spec.pay_tables["base"]}
    coins = view.stakes.get("coins", 1)
    stake_minor = view.stakes.get("price", 0) * coins
    shown = []
    for number, hand in enumerate(drawn.hands, start=1):
        shown.append(view.lay(f"Hand {number}", hand.cards, view.chosen.get("held", ())).cards)
        if hand.line in pays:
            odds, rule = _odds_and_rule(pays[hand.line], stake_minor, coins)
            outcome = Outcome(
                wager="base",
                stake_minor=stake_minor,
                returned_minor=hand.win_minor,
                rule=rule,
                words=f"Hand {number}: {in_words(hand.line).lower()}{odds and ', '}{odds}",
                table="base",
                line=hand.line,
            )
            view.outcomes.append(outcome)
            view.note(outcome.words, hand.win_minor, rule)
    view.step.facts |= {
        "hands": shown,
        "lines": [hand.line for hand in drawn.hands],
        "wins_minor": [hand.win_minor for hand in drawn.hands],
        "win_minor": drawn.win_minor,
    }


def _odds_and_rule(pay: Pay, stake_minor: int, coins: int) -> tuple[str, str]:
    if isinstance(pay, tuple) and not 1 <= coins <= len(pay):
        return "", "pay.by_coins"  # A log that fails may bet any number of coins.
    if column_of(pay, coins) == JACKPOT:
        return "a share of the jackpot", "jackpot.split"
    if isinstance(pay, tuple):
        odds, rule = f"{column_of(pay, coins)} for {coins}", "pay.by_coins"
    else:
        won, _, staked = str(pay).partition(":")
        odds, rule = f"{won} for {staked or 1}", "pay.times_price"
    is_rounded = not isinstance(pay, int) and exact_pay(pay, coins) * stake_minor % 1
    return odds, "pay.rounding" if is_rounded else rule


def _add_double(view: RoundView, decided: DoubleDecided) -> None:
    up_card, picked = view.hand("doubles").cards[0], decided.picked
    cards = (up_card, *decided.down_cards)
    view.hands["doubles"][-1] = Hand(cards, (picked,), decided.result, decided.win_minor)
    shown = view.lay("Turned over", decided.down_cards, (picked,)).cards
    rule = rule_of_double(up_card, picked)
    view.note(f"The win after {picked} against {up_card}", decided.win_minor, rule)
    view.step.facts |= {"shown": shown, "double": decided.result, "win_minor": decided.win_minor}


def controls(view: RoundView, meter_minor: int) -> Controls:
    rules = VideoPokerRules.of(view.spec)
    is_holding = "final" not in view.hands
    is_picking = "doubles" in view.hands and not view.hand("doubles").marked
    buttons, picks = [], []
    if rules.double:
        is_offered = not (is_holding or is_picking or view.paid)
        collect = f"Collect {view.money(_win_minor(view))}" if is_offered else "Collect"
        buttons = [
            Button(name="double", label="Double", key="d", move=Double(), hint="double"),
            Button(name="collect", label=collect, key="c", move=Collect(), hint="collect"),
        ]
        picks = [Pick(position) for position in range(1, DOUBLE_DOWN_CARDS + 1)]
    pay_table, jackpot_notes = _pays_at_this_bet(view, rules, meter_minor)
    return Controls(
        keys={"price": "right", "hands": "up", "coins": "n"},
        buttons=buttons,
        marking=is_holding,
        confirm=Draw(view.chosen.get("held", ())) if is_holding else None,
        confirm_label="Draw",
        picks=picks,
        headline=_double_in_words(view, rules),
        prompt="Pick a card." if is_picking else "Double or collect.",
        notice=_payment_in_words(view),
        pay_tables=[pay_table],
        notes=jackpot_notes,
    )


def _win_minor(view: RoundView) -> int:
    """As it stands after the latest double that has been decided."""
    decided = [x.win_minor for x in view.hands.get("doubles", ()) if x.win_minor is not None]
    drawn_minor = sum(hand.win_minor or 0 for hand in view.hands.get("final", ()))
    return decided[-1] if decided else drawn_minor


def _double_in_words(view: RoundView, rules: VideoPokerRules) -> str:
    if not (rules.double and "doubles" in view.hands):
        return ""
    win_minor = _win_minor(view)
    if result := view.hand("doubles").name:
        return f"{_DOUBLE_RESULTS[result]} {view.money(win_minor)}"
    at_risk, prize = view.money(win_minor), view.money(win_minor * rules.double.multiplier)
    return f"DOUBLE: pick a card. {at_risk} at risk, to win {prize}"


def _payment_in_words(view: RoundView) -> str:
    if not (paid := view.paid):
        return ""
    if not paid.amount_minor:
        return "No win."
    ending = _ENDINGS.get(view.step.facts["ended"], "")
    return f"{ending}Paid {view.money(paid.amount_minor)} to {WALLET_NAMES[paid.wallet]}."


def _pays_at_this_bet(
    view: RoundView, rules: VideoPokerRules, meter_minor: int
) -> tuple[PayTable, list[str]]:
    """What each line wins, and what there is to say of the jackpot."""
    coins, hands = view.stakes.get("coins", 1), view.stakes.get("hands", 0)
    if coins not in rules.coin_counts:
        coins = rules.coins_max  # A log that fails may bet any number of coins.
    stake_minor = view.stakes.get("price", 0) * coins
    prize_minor, notes = 0, []
    if rules.jackpot:
        meter, meter_micro = view.money(meter_minor), meter_minor * MICRO_PER_MINOR
        prize_minor = award(rules, rules.jackpot, meter_micro, stake_minor, hands).award_minor
        if any(column_of(line.pay, coins) == JACKPOT for line in rules.pay_table):
            notes = [f"JACKPOT {view.money(prize_minor)} at this bet, from a meter of {meter}"]
        else:
            notes = [f"JACKPOT meter {meter}. Bet {rules.coins_max} coins to play for it"]
    rows = []
    for line in rules.pay_table:
        pay_minor = won_minor(line.pay, stake_minor, rules.rounding, coins)
        if column_of(line.pay, coins) == JACKPOT:
            pay_minor = prize_minor
        rows.append((in_words(line.id), view.money(pay_minor)))
    return PayTable("", rows), notes
