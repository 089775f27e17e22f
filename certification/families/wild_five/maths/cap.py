"""What the maximum payout costs a player who stakes the most on everything.

The holds and bets stay those that are best without a cap. The main game and Wild 5 are exact.
Wild 7 is cut first, and its line is known jointly with Wild 5's but not with the showdown, so it
gets bounds.
"""

from collections import Counter, defaultdict
from fractions import Fraction

from certification.analysis.maths.max_payout import AtTopStakes
from certification.analysis.maths.wager import Odds
from certification.families.wild_five.maths.main_game import MainGame
from certification.families.wild_five.maths.showdowns import COMMUNITY_PAIRS, SHOWDOWNS, net_antes
from certification.families.wild_five.maths.side_bets import (
    wild_5_odds,
    wild_7_lines_after,
    wild_7_odds,
    wild_7_return_minor,
)
from specs.families.wild_five.rules import WildFiveRules, whole_pay


def cap_costs(rules: WildFiveRules, main: MainGame) -> dict[str, AtTopStakes]:
    """Of each wager on offer."""
    cap, shared = rules.max_payout_minor, rules.max_payout == "per_round"
    wild_5_pays = [*(whole_pay(line) for line in rules.pay_tables["wild_5"]), 0]

    def cut(winnings_minor: int, room_minor: int) -> int:
        return 0 if rules.max_payout == "none" else max(0, winnings_minor - room_minor)

    main_cut = wild_5_cut = 0
    # By Wild 5 line: what is left of the cap for Wild 7.
    rooms: dict[int, Counter[int]] = defaultdict(Counter)
    for case in main.cases:
        antes = net_antes(rules, case.ending, case.multiple) if case.ending else ()
        wins = [max(0, net) * rules.ante_max_minor for net in antes]
        main_cut += case.combinations * sum(
            cut(win, cap) for win in ([sum(wins)] if shared else wins)
        )
        room = max(0, cap - sum(wins)) if shared else cap
        wild_5_win = wild_5_pays[case.wild_5_line] * rules.wild_5_max_minor
        wild_5_cut += case.combinations * cut(wild_5_win, room)
        rooms[case.wild_5_line][max(0, room - wild_5_win)] += case.combinations

    main_mean, wild_5_mean = (Fraction(x, main.combinations) for x in (main_cut, wild_5_cut))
    staked = main.wagered * rules.ante_max_minor
    costs = {"main": AtTopStakes(staked, main.rtp * staked, main_mean, main_mean)}
    if "wild_5" in rules.side_bets:
        staked, rtp = Fraction(rules.wild_5_max_minor), wild_5_odds(rules).rtp
        costs["wild_5"] = AtTopStakes(staked, rtp * staked, wild_5_mean, wild_5_mean)
    if "wild_7" in rules.side_bets:
        costs["wild_7"] = _wild_7_cost(rules, rooms, main.combinations)
    return costs


def _wild_7_cost(
    rules: WildFiveRules, rooms: dict[int, Counter[int]], combinations: int
) -> AtTopStakes:
    wild_7, shared = wild_7_odds(rules), rules.max_payout == "per_round"
    least = most = Fraction()
    wins = [int((outcome.returned - 1) * rules.wild_7_price_minor) for outcome in wild_7.outcomes]
    for line, by_room in rooms.items():
        if shared and max(wins) > min(by_room):
            prizes: Counter[int] = Counter()
            for win, count in zip(wins, wild_7_lines_after(rules, line), strict=True):
                prizes[win] += count * SHOWDOWNS // COMMUNITY_PAIRS
            least += Fraction(_paired_cut(prizes, by_room, worst=False), combinations)
            most += Fraction(_paired_cut(prizes, by_room, worst=True), combinations)
    if not shared:
        least = most = prizes_cut(rules, wild_7) * rules.wild_7_price_minor
    staked = Fraction(rules.wild_7_price_minor)
    return AtTopStakes(staked, wild_7.rtp * staked, least, most)


def _paired_cut(wins: Counter[int], rooms: Counter[int], worst: bool) -> int:
    """At worst the largest wins come in the rounds with least room, and at best with most."""
    total, left = 0, rooms.copy()
    for win in sorted(wins, reverse=True):
        unplaced = wins[win]
        for room in sorted(left, reverse=not worst):
            together = min(unplaced, left[room])
            total += together * max(0, win - room)
            unplaced, left[room] = unplaced - together, left[room] - together
    return total


def prizes_cut(rules: WildFiveRules, wild_7: Odds) -> Fraction:
    """What comes off Wild 7's return even when nothing else wins."""
    room = Fraction(rules.max_payout_minor, rules.wild_7_price_minor)
    cuts = (wild_7.probability(x) * max(Fraction(), x.returned - 1 - room) for x in wild_7.outcomes)
    return Fraction() if rules.max_payout == "none" else Fraction(sum(cuts))


def largest_winnings_minor(
    rules: WildFiveRules, ante_minor: int | None = None, wild_5_minor: int | None = None
) -> dict[str, int]:
    """Of each wager before the cap, at its top stake unless another is given."""
    ante_minor = rules.ante_max_minor if ante_minor is None else ante_minor
    wild_5_minor = rules.wild_5_max_minor if wild_5_minor is None else wild_5_minor
    top = {
        wager: max(map(whole_pay, table), default=0) for wager, table in rules.pay_tables.items()
    }
    wild_7 = max(
        (wild_7_return_minor(rules, line) for line in rules.pay_tables["wild_7"]), default=0
    )
    return {
        "ante": top["ante"] * ante_minor,
        "play": top["play"] * ante_minor * rules.play_multiple_max,
        "bonus": top["bonus"] * ante_minor,
        "wild_5": top["wild_5"] * wild_5_minor,
        "wild_7": max(0, wild_7 - rules.wild_7_price_minor),
    }


def can_bind(rules: WildFiveRules) -> bool:
    """False only if no round at all can reach past the cap."""
    largest = largest_winnings_minor(rules).values()
    capped = {"per_round": sum(largest), "per_wager": max(largest), "none": 0}[rules.max_payout]
    return capped > rules.max_payout_minor
