"""What the maximum payout costs a player who stakes the most on everything.

The holds and bets stay those that are best without a cap. The main game and Wild 5 are exact.
Wild 7 is cut first and its hand is not tracked with the others, so it gets bounds.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from certification.maths.wager import Odds
from certification.maths.wild_five.main_game import MainGame
from certification.maths.wild_five.showdowns import net_antes
from certification.maths.wild_five.side_bets import wild_7_return_minor
from specs.wild_five import WildFiveRules


@dataclass(frozen=True)
class Cost:
    """Means over rounds, in minor units."""

    staked: Fraction
    least_cut: Fraction
    most_cut: Fraction


def cap_costs(rules: WildFiveRules, main: MainGame, wild_7: Odds) -> dict[str, Cost]:
    cap, shared = rules.max_payout_minor, rules.max_payout == "per_round"
    wild_5_pays = [*(int(line.pay) for line in rules.pay_tables["wild_5"]), 0]

    def cut(winnings_minor: int, room_minor: int) -> int:
        return 0 if rules.max_payout == "none" else max(0, winnings_minor - room_minor)

    main_cut = wild_5_cut = 0
    rooms: Counter[int] = Counter()  # what is left of the cap for Wild 7
    for case in main.cases:
        antes = net_antes(rules, case.ending, case.multiple) if case.ending else ()
        wins = [max(0, net) * rules.ante_max_minor for net in antes]
        main_cut += case.combinations * sum(
            cut(win, cap) for win in ([sum(wins)] if shared else wins)
        )
        room = max(0, cap - sum(wins)) if shared else cap
        wild_5_win = wild_5_pays[case.wild_5_line] * rules.wild_5_max_minor
        wild_5_cut += case.combinations * cut(wild_5_win, room)
        rooms[max(0, room - wild_5_win) if shared else cap] += case.combinations

    least = most = Fraction()
    for outcome in wild_7.outcomes:
        win = int((outcome.returned - 1) * rules.wild_7_price_minor)
        unplaced = wild_7.probability(outcome)
        least += unplaced * cut(win, cap)
        for room in sorted(rooms):  # at worst, the prize comes in the rounds with least room
            together = min(unplaced, Fraction(rooms[room], main.combinations))
            most += together * cut(win, room)
            unplaced -= together

    main_mean, wild_5_mean = (Fraction(x, main.combinations) for x in (main_cut, wild_5_cut))
    return {
        "main": Cost(main.wagered * rules.ante_max_minor, main_mean, main_mean),
        "wild_5": Cost(Fraction(rules.wild_5_max_minor), wild_5_mean, wild_5_mean),
        "wild_7": Cost(Fraction(rules.wild_7_price_minor), least, most),
    }


def largest_winnings_minor(rules: WildFiveRules) -> dict[str, int]:
    """Of each wager at its top stake, before the cap."""
    top = {wager: max(int(x.pay) for x in table) for wager, table in rules.pay_tables.items()}
    wild_7 = max(wild_7_return_minor(rules, line) for line in rules.pay_tables["wild_7"])
    return {
        "ante": top["ante"] * rules.ante_max_minor,
        "play": top["play"] * rules.ante_max_minor * rules.play_multiple_max,
        "bonus": top["bonus"] * rules.ante_max_minor,
        "wild_5": top["wild_5"] * rules.wild_5_max_minor,
        "wild_7": max(0, wild_7 - rules.wild_7_price_minor),
    }


def can_bind(rules: WildFiveRules) -> bool:
    """False only if no round at all can reach past the cap."""
    largest = largest_winnings_minor(rules).values()
    capped = {"per_round": sum(largest), "per_wager": max(largest), "none": 0}[rules.max_payout]
    return capped > rules.max_payout_minor
