"""Wild Five rounds settled on arrays, wherever their cards and choices came from.

It takes them to be legal. A round's cards are a row of twelve, in the order of the deal.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import BIT_OF_CARD, Ints, bits_in, boards_in, suit_classes
from certification.analysis.maths.by_hand import (
    ALL_MARKED,
    MARKS,
    ByHand,
    marked_cards,
    place_of,
    spread,
)
from certification.analysis.maths.max_payout import cut_from
from certification.analysis.maths.strength import strengths
from certification.families.wild_five.maths.dealer import STANDS, dealer_keeps, qualifying_strength
from certification.families.wild_five.maths.showdowns import (
    RESULTS,
    Ending,
    Ladder,
    every_strength,
    net_antes,
    scale_of,
)
from certification.families.wild_five.maths.side_bets import (
    lines_of,
    marked_strengths,
    wild_7_return_minor,
)
from rng.compiled import compiled
from specs.families.wild_five.rules import OTHER_MAIN_LINES, WildFiveRules

Deals = NDArray[np.uint8]
PLAYER, DEALER, COMMUNITY = 0, 5, 10
"""Where each one's cards start in a row."""
_PLACES = range(PLAYER, DEALER), range(DEALER, COMMUNITY), range(COMMUNITY, COMMUNITY + 2)


class Choices(NamedTuple):
    discard: Ints
    """A card, or STANDS."""
    multiple: Ints
    """The Play in antes, which is 0 on a fold."""


class Stakes(NamedTuple):
    ante_minor: Ints
    wild_5_minor: Ints
    wild_7_minor: Ints


class Settlement(NamedTuple):
    staked_minor: Ints
    returned_minor: Ints
    dealer_discard: Ints
    dealer_step: Ints
    """The place of the step of his way that decided."""
    final_strengths: tuple[Ints, Ints]
    """The player's and the dealer's."""
    main_nets_minor: list[Ints]
    side_nets_minor: dict[str, Ints]
    """What each side bet in `lines` wins or loses, before the maximum payout."""
    lines: dict[str, Ints]
    """By wager: each round's place among its PAR sheet's lines. A side bet that no round places
    is left out."""


class Kernel:
    def __init__(self, rules: WildFiveRules) -> None:
        self._rules = rules
        self._ladder = scale_of(rules).ladder
        self._dealers_way = spread(dealer_keeps(rules, suit_classes(5, 1).cards), 1)
        bonus = rules.pay_tables["bonus"]
        self._bonus_lines = lines_of(every_strength(), bonus)
        # A case is a Play, a result, whether the dealer qualifies, and the player's Bonus line.
        self._cases = (rules.play_multiple_max + 1, len(RESULTS), 2, len(bonus) + 1)
        nets = np.zeros((3, *self._cases), np.int64)
        lines = np.zeros(self._cases, np.int64)
        for case in np.ndindex(self._cases):
            multiple, result, qualified, line = case
            ending = Ending(RESULTS[result], bool(qualified), line if line < len(bonus) else None)
            nets[:, *case] = net_antes(rules, ending, multiple) if multiple else (-1, 0, -1)
            name = ending.result if multiple else "fold"
            lines[case] = line if name == "win" else len(bonus) + OTHER_MAIN_LINES.index(name)
        self._net_antes = nets.reshape(3, -1)
        self._main_lines = lines.ravel()

    def settle(self, cards: Deals, choices: Choices, stakes: Stakes) -> Settlement:
        rules = self._rules
        dealer_discard, dealer_step = _look_up(self._dealers_way, cards, DEALER)
        player, dealer, community = (boards_in(cards, places) for places in _PLACES)
        finals = (
            _final_strengths(player, choices.discard, community),
            _final_strengths(dealer, dealer_discard, community),
        )
        least = qualifying_strength(rules)
        cases = _cases_of(
            *finals, choices.multiple, self._ladder, least, self._bonus_lines, self._cases[-1]
        )
        nets = [antes.take(cases) * stakes.ante_minor for antes in self._net_antes]
        lines = {"main": self._main_lines.take(cases)}
        staked_minor = (2 + choices.multiple) * stakes.ante_minor
        sides = {}
        if stakes.wild_5_minor.any():
            table = rules.pay_tables["wild_5"]
            lines["wild_5"] = lines_of(strengths(player), table)
            odds = np.array([*(line.pay for line in table), -1])
            sides["wild_5"] = odds.take(lines["wild_5"]) * stakes.wild_5_minor
            staked_minor += stakes.wild_5_minor
        if stakes.wild_7_minor.any():
            table = rules.pay_tables["wild_7"]
            lines["wild_7"] = lines_of(marked_strengths(player | community), table)
            prizes = np.array([*(wild_7_return_minor(rules, line) for line in table), 0])
            prizes_minor = prizes[lines["wild_7"]] * (stakes.wild_7_minor > 0)
            sides["wild_7"] = prizes_minor - stakes.wild_7_minor
            staked_minor += stakes.wild_7_minor
        nets += sides.values()
        returned_minor = sum(nets, staked_minor) - cut_from(
            nets, rules.max_payout, rules.max_payout_minor
        )
        return Settlement(
            staked_minor,
            returned_minor,
            dealer_discard,
            dealer_step,
            finals,
            nets[:3],
            sides,
            lines,
        )


def played_by(plays: ByHand, cards: Deals) -> Choices:
    """What a table of plays does with the player's five cards."""
    return Choices(*_look_up(plays, cards, PLAYER))


@compiled
def _look_up(plays: ByHand, cards: Deals, first: int) -> tuple[Ints, Ints]:
    hands, entries = np.zeros(len(cards), np.int64), np.empty(len(cards), np.int64)
    for row in range(len(cards)):
        for position in range(first, first + 5):
            hands[row] |= 1 << cards[row, position]
        entries[row] = place_of(hands[row])
    # In a loop that only reads the table, the processor can wait for many entries at once.
    for row in range(len(cards)):
        entries[row] = plays[entries[row]]
    discards = np.empty(len(cards), np.int64)
    for row in range(len(cards)):
        discard = bits_in(marked_cards(hands[row], ~entries[row]) - 1)
        discards[row] = STANDS if entries[row] & ALL_MARKED == ALL_MARKED else discard
    return discards, entries >> MARKS


def _final_strengths(fives: Ints, discards: Ints, community: Ints) -> Ints:
    """Only a discard brings in the community cards."""
    return strengths(fives ^ (BIT_OF_CARD.take(discards) | community) * (discards != STANDS))


@compiled
def _cases_of(
    player: Ints,
    dealer: Ints,
    multiples: Ints,
    ladder: Ladder,
    least: int,
    bonus_lines: Ints,
    line_count: int,
) -> Ints:
    """From the two final strengths of each round. The dealer qualifies with the `least`."""
    number_of, levels = ladder.number_of, ladder.levels
    cases = np.empty(len(player), np.int64)
    for row in range(len(player)):
        number = number_of[player[row]]
        level, dealer_level = levels[number], levels[number_of[dealer[row]]]
        result = (level >= dealer_level) + (level > dealer_level)
        qualified = dealer[row] >= least
        showdown = (multiples[row] * len(RESULTS) + result) * 2 + qualified
        cases[row] = showdown * line_count + bonus_lines[number]
    return cases
