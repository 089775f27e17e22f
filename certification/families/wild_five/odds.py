"""A fair round of Wild Five, for the fairness tests: the deal, the showdown and the side bets."""

from collections.abc import Iterator
from functools import cached_property, partial
from math import comb

import numpy as np

from certification.analysis.maths.boards import DECK_SIZE, JOKER, suit_classes
from certification.analysis.maths.strength import CATEGORIES, strengths
from certification.analysis.maths.wager import Odds
from certification.audit.fairness.hand_classes import classes_of
from certification.core.interface.layout import Layout
from certification.core.interface.odds import (
    Array,
    Covariate,
    DealClasses,
    Draw,
    Money,
    NullModel,
    Outcomes,
    OutcomeSet,
    Stage,
)
from certification.core.interface.rounds import NO_CARD, Integers, Rounds
from certification.core.interface.side_bet_odds import side_bet_outcomes, sizes_of_side_bets
from certification.core.interface.solve_options import SolveOptions
from certification.families.wild_five.layout import layout
from certification.families.wild_five.maths.main_game import Showdowns
from certification.families.wild_five.maths.side_bets import (
    lines_of,
    marked_strengths,
    wild_5_odds,
    wild_7_odds,
)
from certification.families.wild_five.near_misses import MADE, ONE_SHORT, PATTERNS
from certification.families.wild_five.showdown_stage import (
    ShowdownOdds,
    boards_of,
    discards_of,
    plays_in_antes,
)
from certification.families.wild_five.unseen import unseen
from specs.families.wild_five.rules import WildFiveRules
from specs.model import Spec

_PAIR, _TWO_PAIR, _STRAIGHT = map(CATEGORIES.index, ("pair", "two_pair", "straight"))
_DEALERS_PAIR = OutcomeSet(
    "the dealer was dealt a pair or the joker in {} rounds",
    np.array([False, True]),
    suits_players=False,
)


def null_model(spec: Spec, options: SolveOptions) -> NullModel:
    rules, laid_out = WildFiveRules.of(spec), layout(spec)
    return NullModel(
        layout=laid_out,
        deals=_deal_classes(),
        stages=_LaterStages(rules, laid_out, options).of,
        unseen=unseen,
        draws=_draws,
        strata=partial(sizes_of_side_bets, laid_out),
        strata_as_played=lambda rounds: 3 * plays_in_antes(rounds) + _size_of_wild_5(rounds),
        stake="Ante",
        folded=lambda rounds: plays_in_antes(rounds) == 0,
        aside="without what Wild 7 paid" if rules.pay_tables.get("wild_7") else "",
        wild_cards=(JOKER,),
    )


def _size_of_wild_5(rounds: Rounds) -> Integers:
    """0 if it was not placed, 1 if it was less than the Ante, and otherwise 2."""
    stakes = rounds.stakes("wild_5")
    return (stakes > 0).astype(np.int64) + (stakes >= rounds.stakes("ante"))


def _deal_classes() -> DealClasses:
    """A deal's class is its category, the rank of a lesser one, its draws and its joker."""
    hands = suit_classes(5, 1)
    best = strengths(hands.boards) >> 16
    numbers = np.where(best >> 4 < _TWO_PAIR, best, best & ~15)
    for pattern in PATTERNS.values():
        numbers = numbers * 2 + (pattern.nearness(hands.cards) == ONE_SHORT)
    numbers = numbers * 2 + (hands.cards[:, -1] == JOKER)
    falling, class_of_hand = np.unique(-numbers, return_inverse=True)
    classes = -falling
    category = classes >> 7
    events = [
        OutcomeSet("{} deals were a pair or better", category >= _PAIR),
        OutcomeSet("{} deals were two pair or better", category >= _TWO_PAIR),
        OutcomeSet("{} deals were a straight or better", category >= _STRAIGHT),
        OutcomeSet("{} deals held the joker", classes & 1 > 0),
    ]
    near_misses = [
        OutcomeSet(
            f"{{}} deals below two pair were one card short of a {name}",
            classes & bits > 0,
            category < _TWO_PAIR,
            suits_players=False,
        )
        for name, bits in (("flush or a straight", 6), ("flush", 4), ("straight", 2))
    ]
    lines = [CATEGORIES[x] if x >= _PAIR else "" for x in category.tolist()]
    return DealClasses(
        Outcomes("deal", "deals", lines, events, near_misses),
        np.bincount(class_of_hand, hands.weights),
        lambda cards: class_of_hand[classes_of(cards, 1)],
    )


def _draws(rounds: Rounds) -> Iterator[Draw]:
    player, dealer, community = map(rounds.cards, ("player_cards", "dealer_cards", "community"))
    has_dealer, has_community = dealer[:, 0] != NO_CARD, community[:, 0] != NO_CARD
    rows = np.flatnonzero(has_dealer)
    yield Draw("dealer", rows, player[rows], dealer[rows])
    rows = np.flatnonzero(has_dealer & has_community)
    yield Draw("community", rows, np.hstack([player, dealer])[rows], community[rows])
    rows = np.flatnonzero(~has_dealer & has_community)
    yield Draw("community", rows, player[rows], community[rows])


class _LaterStages:
    def __init__(self, rules: WildFiveRules, laid_out: Layout, options: SolveOptions) -> None:
        self._rules, self._layout = rules, laid_out
        self._showdown = None
        if options.slow_solve:
            showdowns = Showdowns(options.progress, options.use_cache, options.workers)
            self._showdown = ShowdownOdds(rules, showdowns)

    def of(self, rounds: Rounds) -> Iterator[Stage]:
        if self._showdown:
            yield self._showdown.stage(rounds)
        yield _dealers_pairs(rounds)
        yield from _community_draws(rounds)
        # A side bet counts only where it was placed, since a fold need not otherwise show cards.
        player, community = rounds.cards("player_cards"), rounds.cards("community")
        if len(rows := np.flatnonzero(rounds.stakes("wild_5"))):
            fives = strengths(boards_of(player[rows]))
            yield self._side_bet("wild_5", self._wild_5_odds, rounds, rows, fives)
        if len(rows := np.flatnonzero(rounds.stakes("wild_7"))):
            sevens = marked_strengths(boards_of(player[rows], community[rows]))
            yield self._side_bet("wild_7", self._wild_7_odds, rounds, rows, sevens)

    @cached_property
    def _wild_5_odds(self) -> Odds:
        return wild_5_odds(self._rules)

    @cached_property
    def _wild_7_odds(self) -> Odds:
        return wild_7_odds(self._rules)

    def _side_bet(self, name: str, odds: Odds, rounds: Rounds, rows: Array, hands: Array) -> Stage:
        bet = self._layout.wager(name)
        lines = [*(outcome.line for outcome in odds.outcomes[:-1]), ""]
        chances = np.array([[float(odds.probability(outcome)) for outcome in odds.outcomes]])
        returned = np.array([float(outcome.returned) for outcome in odds.outcomes])
        staked, back = rounds.stakes(name)[rows], rounds.outcome(f"{name}_back_minor")[rows]
        money = Money(np.outer(staked, returned), staked, back, bet.text)
        if name == "wild_5":
            money = money._replace(settled="within")
        ended = lines_of(hands, self._rules.pay_tables[name])
        outcomes = side_bet_outcomes(bet, lines, returned, counts_large_wins=True)
        return Stage(outcomes, rows, chances, ended, money=money)


def _dealers_pairs(rounds: Rounds) -> Stage:
    """Its odds need no solve: they count the ways to pick five ranks from the cards left."""
    dealer = rounds.cards("dealer_cards")
    rows = np.flatnonzero(dealer[:, 0] != NO_CARD)
    players_ranks = np.ascontiguousarray(rounds.cards("player_cards")[rows].T) // 4
    ways = np.zeros((6, len(rows)), np.int32)
    ways[0] = 1
    for rank in range(13):
        ways[1:] += ways[:-1] * (4 - (players_ranks == rank).sum(axis=0, dtype=np.int32))
    unpaired = ways[5] / comb(DECK_SIZE - 5, 5)
    ranks = np.bitwise_or.reduce(1 << dealer[rows].T.astype(np.int16) // 4)
    return Stage(
        Outcomes("dealer.pairs", "hands", ("", ""), [_DEALERS_PAIR]),
        rows,
        chances=np.column_stack([unpaired, 1 - unpaired]),
        ended=np.bitwise_count(ranks & 0x1FFF) < 5,
        covariates=[Covariate("dealers_play", "the Play, in antes,", plays_in_antes(rounds)[rows])],
    )


def _community_draws(rounds: Rounds) -> Iterator[Stage]:
    """What the community cards made of the four that the player kept."""
    discards = discards_of(rounds)
    rows = np.flatnonzero(discards != NO_CARD)
    dealt = rounds.cards("player_cards")[rows]
    kept = dealt[dealt != discards[rows, None]].reshape(-1, 4)
    nearness = np.arange(3)
    for name, pattern in PATTERNS.items():
        made = OutcomeSet(f"{{}} discards led to a {name}", nearness == MADE)
        words = f"{{}} discards that led to no {name} ended one card short of it"
        missed = OutcomeSet(words, nearness == ONE_SHORT, nearness != MADE, suits_players=False)
        outcomes = Outcomes(f"community.{name}", "discards", (name, "", ""), [made], [missed])
        ended = pattern.nearness(np.hstack([kept, rounds.cards("community")[rows]]))
        yield Stage(outcomes, rows, pattern.chances(dealt, kept), ended)
