"""A fair round of video poker, for the fairness tests: the deal, the draw and each double."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from certification.analysis.maths.boards import JOKER, suit_classes
from certification.analysis.maths.strength import rank_number
from certification.audit.fairness.hand_classes import classes_of
from certification.core.interface.odds import (
    Array,
    Award,
    Choices,
    Covariate,
    DealClasses,
    Draw,
    Money,
    NullModel,
    Outcomes,
    OutcomeSet,
    Stage,
    Unseen,
    UnseenStage,
)
from certification.core.interface.rounds import NO_CARD, Integers, Rounds
from certification.core.interface.solve_options import SolveOptions
from certification.core.interface.unseen import rarity
from certification.core.wording import counted, in_words
from certification.families.video_poker.draw_odds import DrawOdds, draw_odds
from certification.families.video_poker.layout import layout
from certification.families.video_poker.maths.prizes import prizes_at, share_of_meter
from game.cards import RANK_NAMES
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec
from specs.pays import exact_pay, has_jackpot
from specs.settings import in_every_currency

_STRONG_PAYS = (3, 8)
_OUTLOOKS = 5
"""Holds of as many cards are told apart by their chance of a win, in so many steps."""
_COMMON = 0.2
"""The share of all hands above which a near miss is too common for a player to notice."""
_HIGHER = OutcomeSet("the picked card was higher in {} doubles", np.array([True, False, False]))
_LOWER = OutcomeSet(
    "the picked card was lower in {} doubles", np.array([False, False, True]), suits_players=False
)
_DOUBLES = Outcomes("double", "doubles", ("a_higher_card", "", ""), [_HIGHER, _LOWER])
_PICKS = Outcomes("double.pick", "picks", _DOUBLES.lines, [_HIGHER])


def null_model(spec: Spec, options: SolveOptions) -> NullModel:
    rules, laid_out = VideoPokerRules.of(spec), layout(spec)
    odds = draw_odds(rules.deck, tuple(line.when for line in rules.pay_table))
    wild_rank = rank_number(rules.deck.wild_rank) - 2 if rules.deck.wild_rank else -1
    wild_cards = [x for x in range(len(laid_out.deck)) if x // 4 == wild_rank or x == JOKER]
    return NullModel(
        layout=laid_out,
        deals=_deal_classes(rules, odds, wild_cards),
        stages=_LaterStages(spec, odds).of,
        unseen=_unseen,
        draws=_draws,
        strata=_hands,
        strata_as_played=_hands,
        stake="price",
        wins_minor=lambda rounds: rounds.outcome("win_minor"),
        any_pay_is_a_win=True,
        aside="before any double" if rules.double else "",
        wild_cards=wild_cards,
    )


def _hands(rounds: Rounds) -> Integers:
    return rounds.stakes("hands")


def _deal_classes(rules: VideoPokerRules, odds: DrawOdds, wild_cards: list[int]) -> DealClasses:
    """A deal's class is its kind, its wild cards, and whether any two others pair."""
    jokers = rules.deck.jokers
    hands = suit_classes(5, jokers).cards
    is_wild = np.isin(hands, wild_cards)
    paired = ((np.diff(hands // 4) == 0) & ~is_wild[:, 1:]).any(axis=1)
    numbers = (odds.kind_of_class * 6 + is_wild.sum(axis=1)) * 2 + paired
    classes, class_of_hand = np.unique(numbers, return_inverse=True)
    promise = "a pair or a wild card" if wild_cards else "a pair"
    promising = OutcomeSet(f"{{}} deals held {promise}", classes % 12 > 0)
    return DealClasses(
        _outcomes(rules, odds, "deal", "deals", classes // 12, promising),
        np.bincount(class_of_hand, odds.weights),
        lambda cards: class_of_hand[classes_of(cards, jokers)],
    )


def _line_names(rules: VideoPokerRules) -> list[str]:
    """A losing hand has the place after the last line, and no name."""
    return [*(line.id for line in rules.pay_table), ""]


def _outcomes(
    rules: VideoPokerRules, odds: DrawOdds, stage: str, unit: str, kinds: Array, *more: OutcomeSet
) -> Outcomes:
    """`kinds` has the kind of hand of each outcome."""
    line_pays = [np.inf if has_jackpot(x.pay) else exact_pay(x.pay) for x in rules.pay_table]
    names, pays = _line_names(rules), np.array([*line_pays, 0], float)
    lines, short_of = odds.lines[kinds], odds.short_of[kinds]
    lost = lines == len(rules.pay_table)
    events = [OutcomeSet(f"{{}} {unit} were winners", ~lost), *more]
    for least in _STRONG_PAYS:
        events.append(OutcomeSet(f"{{}} {unit} paid {least} or more", pays[lines] >= least))

    # Most hands are one card from something, so the chief near miss is one that is noticed.
    noticed: list[OutcomeSet] = []
    common: list[OutcomeSet] = []
    for line in np.unique(short_of[lost])[::-1].tolist():
        if pays[line] >= 2:
            name = in_words(names[line]).lower()
            words = f"{{}} losing {unit} were one card short of {name} or better"
            missed = OutcomeSet(words, short_of <= line, lost, suits_players=False)
            is_common = odds.share_of(kinds[missed.outcomes & lost]) > _COMMON
            (common if is_common else noticed).append(missed)
    return Outcomes(stage, unit, [names[x] for x in lines], events, noticed + common)


def _draws(rounds: Rounds) -> Iterator[Draw]:
    finals, doubles = rounds.repeated_cards("final"), rounds.repeated_cards("doubles")
    yield Draw("draws", np.arange(len(rounds)), rounds.cards("dealt"), finals.values, finals.counts)
    rows, cards = doubles.owners, doubles.values
    yield Draw("double.up_cards", rows, cards[:, :0], cards[:, :1], own_deck_size=JOKER)
    yield Draw("double.picked_cards", rows, cards[:, :1], cards[:, 1:], own_deck_size=JOKER)


def _unseen(rounds: Rounds, stages: Sequence[Stage]) -> Iterator[Unseen]:
    """A player who knows the draw makes unusual holds, and they come off."""
    draw = stages[0]
    held, kinds = (covariate.values.astype(np.int64) for covariate in draw.covariates)
    outlook = (draw.chances @ draw.outcomes.events[0].outcomes * _OUTLOOKS).astype(np.int64)
    surprise = rarity(held * (_OUTLOOKS + 1) + outlook, kinds)
    yield UnseenStage(draw, Choices(held + 1, lambda x: f"held {counted(x - 1, 'card')}", surprise))


class _LaterStages:
    def __init__(self, spec: Spec, odds: DrawOdds) -> None:
        self._rules, self._odds = VideoPokerRules.of(spec), odds
        self._names = _line_names(self._rules)
        self._outcomes = _outcomes(self._rules, odds, "draws", "hands", np.arange(len(odds.lines)))
        self._top_stakes_minor = {
            offered.currency.code: VideoPokerRules.of(offered).top_stake_minor
            for offered in in_every_currency(spec)
        }
        self._known_prizes: dict[tuple[int, int], tuple[list[float], float]] = {}

    def of(self, rounds: Rounds) -> Iterator[Stage]:
        yield self._draw(rounds)
        yield from self._doubles(rounds)

    def _draw(self, rounds: Rounds) -> Stage:
        dealt, held = rounds.cards("dealt"), rounds.cards("held") != NO_CARD
        amounts, award = self._prizes(rounds)
        # One sum is recorded, so any error in it is put down to the draw and not to the doubles.
        returned = rounds.outcome("win_minor") + rounds.paid_minor - rounds.due_minor
        return Stage(
            self._outcomes,
            np.arange(len(rounds)),
            chances=self._odds.chances(dealt, held),
            ended=self._odds.kinds(rounds.repeated_cards("final").values),
            trials=_hands(rounds),
            covariates=[
                Covariate("held", "the number of cards held", held @ np.ones(5, np.int8)),
                Covariate("dealt", "the deal", self._odds.kinds(dealt), self._kind, ordered=False),
            ],
            money=Money(amounts, rounds.staked_minor, returned, award=award),
        )

    def _kind(self, kind: int) -> str:
        line, missed = (self._names[x[kind]] for x in (self._odds.lines, self._odds.short_of))
        words = line or (f"one card short of {missed}" if missed else "far from any line")
        return in_words(words).lower()

    def _prizes(self, rounds: Rounds) -> tuple[Array, Award | None]:
        rules, base = self._rules, self._rules.coins_max + 1
        keys = rounds.stakes("price") * base + rounds.stakes("coins")
        bets = np.unique(keys)
        prizes = [self._prizes_of(*divmod(bet, base)) for bet in bets.tolist()]
        amounts, shares = zip(*prizes, strict=True)
        bet_of = np.searchsorted(bets, keys)
        by_round = np.take(np.array(amounts)[:, self._odds.lines], bet_of, axis=0)
        if not rules.jackpot:
            return by_round, None
        hands = _hands(rounds) if rules.jackpot.share == "total_stake" else 1
        shares_won = np.array(shares)[bet_of] * hands
        # Another currency's whole meter goes to that currency's own top stake.
        for code, name in enumerate(rounds.currency.names):
            top_stake_minor = self._top_stakes_minor.get(name, rules.top_stake_minor)
            shares_won[rounds.currency.codes == code] *= rules.top_stake_minor / top_stake_minor
        awards = np.floor(rounds.outcome("meter_minor") * shares_won + 1e-6)
        return by_round, Award(self._names.index(rules.jackpot.line), awards)

    def _prizes_of(self, price_minor: int, coins: int) -> tuple[list[float], float]:
        """What each line pays one hand, and the share of the meter that one hand can win."""
        if (price_minor, coins) not in self._known_prizes:
            stake_minor = price_minor * coins
            prizes = prizes_at(self._rules, 1, price_minor, coins=coins)
            share = 0.0
            if prizes.jackpot_line is not None:
                share = float(share_of_meter(self._rules, 1, stake_minor))
            amounts = [float(pay * stake_minor) for pay in [*prizes.fixed, Fraction()]]
            self._known_prizes[price_minor, coins] = amounts, share
        return self._known_prizes[price_minor, coins]

    def _doubles(self, rounds: Rounds) -> Iterator[Stage]:
        """The up card comes after the player has committed, so it is a part of the outcome."""
        if not (double := self._rules.double):
            return
        doubles = rounds.repeated_cards("doubles")
        at_stake = rounds.outcome("at_stake_minor").values
        rows, (up, picked) = doubles.owners, doubles.values.T // 4
        tie = {"win": double.multiplier - 1, "push": 0, "lose": -1}[double.tie]
        gains, ended = np.array([double.multiplier - 1, tie, -1]), np.sign(up - picked) + 1
        steps = np.arange(len(rows)) - doubles.starts[rows] + 1
        covariates = [
            Covariate("double_step", "the double's step", steps),
            Covariate("double_amount", "the amount doubled", at_stake, self._rules.currency.format),
        ]
        money = Money(np.outer(at_stake, gains), np.zeros(len(rows)), at_stake * gains[ended])
        chances = np.array([[24, 3, 24]]) / 51
        yield Stage(_DOUBLES, rows, chances, ended, covariates=covariates, money=money)

        given_the_up_card = np.column_stack([48 - 4 * up, np.full(len(up), 3), 4 * up]) / 51
        shown = Covariate("up_card", "the up card", up, RANK_NAMES.__getitem__)
        yield Stage(_PICKS, rows, given_the_up_card, ended, covariates=[shown])
