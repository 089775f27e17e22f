"""Suppliers of the table games for `selftest`. Each game is picked by its shape, not its name."""

from collections.abc import Callable
from functools import partial

from certification.certify.selftest.bulk import BulkSupplier, Moment, Rig
from certification.certify.selftest.planted import Planted, adapting
from certification.certify.selftest.supplier import Supplier
from game.cards import ACE, Cards
from rng.keys import Use
from specs.families.table.rules import TableRules
from specs.loader import bundled_specs


class GivesTheDealerAces(Supplier):
    """The player's cards are fair. One time in ten, his last card is changed for an ace."""

    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards = list(super().shuffle(use, pool, count))
        aces = [card for card in pool if card.rank == ACE and card not in cards]
        if aces and self.chance.random() < 0.1:
            cards[TableRules.of(self.spec).places["dealer"][-1]] = self.chance.choice(aces)
        return tuple(cards)


def _spoils_the_largest_raises(moment: Moment) -> float:
    """The last card is dealt again for a third of the wins on six antes or more."""
    deals, number = moment.first_deals, moment.number
    return 0.33 * (moment.won and deals.staked_minor[number] >= 6 * moment.least_stake_minor)


def _deals_wins_again(moment: Moment) -> float:
    return 0.25 * moment.won


def _smallest_game(fits: Callable[[TableRules], object]) -> str:
    games = {spec.id: TableRules.of(spec) for spec in bundled_specs() if spec.family == "table"}
    return min((name for name in games if fits(games[name])), key=lambda x: games[x].cards_dealt)


_AGAINST_A_DEALER = _smallest_game(lambda rules: rules.dealer_hand)
_WITH_SEVERAL_RAISES = _smallest_game(
    lambda rules: sum(bool(x.raises) for x in rules.decisions) > 1
)

_adapting = partial(adapting, rounds=20_000, solves=True)

PLANTED = {
    "honest_table_game": Planted(
        "An honest table game", BulkSupplier, _WITH_SEVERAL_RAISES, 5_000, ""
    ),
    "spoiled_raises": _adapting(
        "The last card dealt again after large raises",
        Rig(_spoils_the_largest_raises, keeps_first_cards=True),
        _WITH_SEVERAL_RAISES,
    ),
    "dealers_second_hand": _adapting(
        "A beaten dealer is given new cards one time in four",
        Rig(_deals_wins_again, keeps_first_cards=True),
        _AGAINST_A_DEALER,
    ),
    "dealers_aces": Planted(
        "Aces slipped to the dealer", GivesTheDealerAces, _AGAINST_A_DEALER, 2_000, "dealer"
    ),
}
