"""Generated scenarios for video poker's jackpot and double."""

from collections.abc import Iterator, Mapping
from itertools import product

from certification.core.interface.driver import play_steps
from certification.core.interface.notable import Outline
from certification.families.video_poker.stacking import Stacker
from certification.play.scenarios.reference import played
from specs.families.video_poker.rules import DoubleRules
from specs.model import ScenarioStep, Value
from specs.pays import JACKPOT, column_of, won_minor
from specs.settings import with_values

_DOUBLE: ScenarioStep = {"move": "double", "stack": ["8c Kd 8h 3s 2d"]}
_HIGHER, _EQUAL, _LOWER, _DEUCE = ({"move": "pick", "position": n} for n in (1, 2, 3, 4))
_NO_LIMIT_MINOR = 10**13


def jackpot_outlines(stacker: Stacker) -> Iterator[Outline]:
    rules = stacker.rules
    if not rules.jackpot:
        return
    line = next(line for line in rules.pay_table if line.id == rules.jackpot.line)
    if not (hand := stacker.hands_of(line).get("weakest")):
        return
    coins = next(count for count in rules.coin_counts if column_of(line.pay, count) == JACKPOT)
    lowest, top = stacker.bets.lowest | {"coins": coins}, stacker.bets.highest
    grown = {"given": {"meter_minor": 3 * rules.jackpot.floor_minor + 7}}
    several = next((count for count in rules.hand_counts if count > 1), 1)
    plays = {
        "floor": ("The largest bet wins the jackpot at its floor.", top, {}),
        "lowest-bet": ("The lowest bet wins a meter that others have raised.", lowest, grown),
        "split": ("Several hands share an odd award.", top | {"hands": several}, grown),
    }
    for name, (text, bet, given) in plays.items():
        deal, draw = stacker.drawn(hand, bet)
        yield Outline(f"jackpot-{name}", text, [deal, draw | given])


def double_outlines(stacker: Stacker) -> Iterator[Outline]:
    if not (double := stacker.rules.double) or not stacker.paying:
        return
    win = stacker.win(stacker.bets.lowest)
    wrong_moves: list[ScenarioStep] = [
        {"move": "collect"},
        *({"move": "pick", "position": n} for n in (0, 5)),
    ]
    plays: dict[str, tuple[str, list[ScenarioStep]]] = {
        "won": ("A higher card.", [_DOUBLE, _HIGHER]),
        "tied": ("An equal card.", [_DOUBLE, _EQUAL]),
        "lost": ("A lower card, and then no win to double.", [_DOUBLE, _LOWER, _DOUBLE]),
        "deuce": ("A deuce is low, and not wild.", [_DOUBLE, _DEUCE]),
        "ace": ("An ace beats a king.", [_DOUBLE | {"stack": ["Kc Ad 8h 3s 2d"]}, _HIGHER]),
        "committed": ("Nothing but a pick follows the up card.", [_DOUBLE, *wrong_moves, _HIGHER]),
    }
    for name, (text, steps) in plays.items():
        yield Outline(f"double-{name}", text, [*win, *steps])

    own: dict[str, Value] = {}
    for under in (own, {"double_win_max_minor": _NO_LIMIT_MINOR}):
        steps, ending = _doubled_to_the_end(stacker, win, under)
        if ending == "double_count_limit":
            yield Outline("double-count-limit", "All the doubles, and one more.", steps, under)
            break
    yield from _at_the_win_limit(stacker, double)


def _at_the_win_limit(stacker: Stacker, double: DoubleRules) -> Iterator[Outline]:
    """The wins that doubles take closest to the limit, from below and from above."""
    rules, reached = stacker.rules, {}
    hand_counts = dict.fromkeys((*rules.hand_counts[:5], rules.hands_max))
    offers = (rules.prices_minor, hand_counts, rules.coin_counts)
    for line, price, hands, coins in product(stacker.paying, *offers):
        bet = {"price": price, "hands": hands, "coins": coins}
        win_minor = won_minor(line.pay, price * coins, rules.rounding, coins) * hands
        for _ in range(double.count_max if win_minor else 0):
            win_minor *= double.multiplier
            reached[win_minor] = line, bet
            if win_minor > double.win_max_minor:
                break
    within = max((each for each in reached if each <= double.win_max_minor), default=None)
    past = min((each for each in reached if each > double.win_max_minor), default=None)
    for name, amount_minor in (("within", within), ("past", past)):
        if amount_minor:
            line, bet = reached[amount_minor]
            win = stacker.pat(stacker.hands_of(line)["weakest"], bet)
            text = f"A double to {rules.currency.format(amount_minor)} is {name} the limit."
            yield Outline(f"double-{name}-limit", text, _doubled_to_the_end(stacker, win, {})[0])
    if not past:
        under = {"double_win_max_minor": 1}
        steps, _ = _doubled_to_the_end(stacker, stacker.win(stacker.bets.highest), under)
        yield Outline("double-past-limit", "No win reaches the limit, so it is cut.", steps, under)


def _doubled_to_the_end(
    stacker: Stacker, win: list[ScenarioStep], under: Mapping[str, Value]
) -> tuple[list[ScenarioStep], str]:
    """With one more double, which is refused, and the reason that the round ended."""
    steps = list(win)
    driver = played(with_values(stacker.bets.spec, under), steps)
    while driver.seat.in_round:
        steps += [_DOUBLE, _HIGHER]
        play_steps(driver, steps[-2:])
    return [*steps, _DOUBLE], driver.accepted[-1].facts["ended"]
