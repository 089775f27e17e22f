"""A video poker round as a view, with the rule behind each amount."""

from certification.round_view import Hand, Outcome, RoundView
from certification.wording import counted, in_words
from game.cards import show_cards
from game.families.video_poker.model import (
    Deal,
    Dealt,
    DoubleDecided,
    DoubleShown,
    Draw,
    Drawn,
    Ended,
    Pick,
)
from game.families.video_poker.rules_applied import RULE_OF_ENDING
from game.money import MICRO_PER_MINOR, Contributed, JackpotAwarded, Paid, Staked
from game.round import Move, Step
from specs.pays import JACKPOT, Pay, column_of, exact_pay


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
    rule = "double.higher" if decided.result == "win" else "double.lower"
    if picked.rank == up_card.rank:
        rule = "double.tie"
    view.note(f"The win after {picked} against {up_card}", decided.win_minor, rule)
    view.step.facts |= {"shown": shown, "double": decided.result, "win_minor": decided.win_minor}
