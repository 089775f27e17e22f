"""The stages of a video poker round, with their odds: the deal, the draw and each double."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from certification.families.video_poker.draw_odds import draw_odds
from certification.families.video_poker.independence import shared_cards
from certification.families.video_poker.maths.prizes import prizes_at, share_of_meter
from certification.histories.fairness.dealing import (
    Award,
    Choice,
    Dealing,
    Draw,
    Money,
    Outcomes,
    OutcomeSet,
    Stage,
)
from certification.histories.fairness.hand_classes import classes_of
from certification.maths.analysis import SolveOptions
from certification.maths.boards import JOKER, suit_classes
from certification.maths.strength import rank_number
from certification.rounds import NO_CARD, Rounds
from certification.wording import in_words
from game.cards import RANK_NAMES
from rng.battery.tails import Array, Part
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec
from specs.pays import exact_pay, has_jackpot
from specs.settings import in_every_currency

_STRONG_PAYS = (3, 8)
_DOUBLE = Outcomes(
    "double",
    "doubles",
    ("a_higher_card", "", ""),
    [
        OutcomeSet("the picked card was higher in {} doubles", np.array([True, False, False])),
        OutcomeSet(
            "the picked card was lower in {} doubles",
            np.array([False, False, True]),
            suits_players=False,
        ),
    ],
)


def dealing(spec: Spec, options: SolveOptions) -> Dealing:
    return VideoPokerDealing(spec)


class VideoPokerDealing(Dealing):
    winning = "paid"

    def __init__(self, spec: Spec) -> None:
        rules = VideoPokerRules.of(spec)
        self._rules, deck = rules, rules.deck
        self._top_stakes_minor = {
            offered.currency.code: VideoPokerRules.of(offered).top_stake_minor
            for offered in in_every_currency(spec)
        }
        self.deck_size, self.aside = JOKER + deck.jokers, "before any double" * bool(rules.double)
        wild_rank = rank_number(deck.wild_rank) - 2 if deck.wild_rank else -1
        self.wild_cards = [x for x in range(self.deck_size) if x // 4 == wild_rank or x == JOKER]
        self._odds = draw_odds(deck, tuple(line.when for line in rules.pay_table))
        self._known_prizes: dict[tuple[int, int], tuple[list[float], float]] = {}
        self._names = [*(line.id for line in rules.pay_table), ""]
        pays = [np.inf if has_jackpot(x.pay) else exact_pay(x.pay) for x in rules.pay_table]
        self._pays = np.array([*pays, 0], float)
        self._draws = self._outcomes("draws", "hands", np.arange(len(self._odds.lines)))

        # A deal's class is its kind, its wild cards, and whether any two others pair.
        cards = suit_classes(5, deck.jokers).cards
        is_wild = np.isin(cards, self.wild_cards)
        paired = ((np.diff(cards // 4) == 0) & ~is_wild[:, 1:]).any(axis=1)
        numbers = (self._odds.kind_of_class * 6 + is_wild.sum(axis=1)) * 2 + paired
        classes, self._deal_of_class = np.unique(numbers, return_inverse=True)
        weights = np.bincount(self._deal_of_class, self._odds.weights)
        self._deal_chances, self._kind_of_deal = weights[None] / weights.sum(), classes // 12
        promise = "a pair or a wild card" if self.wild_cards else "a pair"
        promising = OutcomeSet(f"{{}} deals held {promise}", classes % 12 > 0)
        self._deals = self._outcomes("deal", "deals", self._kind_of_deal, promising)

    def _outcomes(self, stage: str, unit: str, kinds: Array, *more: OutcomeSet) -> Outcomes:
        lines, short_of = self._odds.lines[kinds], self._odds.short_of[kinds]
        lost = lines == len(self._rules.pay_table)
        events = [OutcomeSet(f"{{}} {unit} were winners", ~lost), *more]
        for least in _STRONG_PAYS:
            events.append(
                OutcomeSet(f"{{}} {unit} paid {least} or more", self._pays[lines] >= least)
            )
        near_misses = []
        for line in np.unique(short_of[lost])[::-1].tolist():
            if self._pays[line] >= 2:
                name = in_words(self._names[line]).lower()
                words = f"{{}} losing {unit} were one card short of {name} or better"
                near_misses.append(OutcomeSet(words, short_of <= line, lost, suits_players=False))
        # Most hands are one card from something, so the chief near miss is one that is noticed.
        common = [x for x in near_misses if self._share(kinds, x.outcomes & lost) > 0.2]
        near_misses = near_misses[len(common) :] + common
        return Outcomes(stage, unit, [self._names[x] for x in lines], events, near_misses)

    def _share(self, kinds: Array, outcomes: Array) -> float:
        """Of all five-card hands."""
        among = np.isin(self._odds.kind_of_class, kinds[outcomes])
        return float(self._odds.weights[among].sum() / self._odds.weights.sum())

    def first_cards(self, rounds: Rounds) -> Array:
        return rounds.cards("dealt")

    def chosen(self, rounds: Rounds) -> Array:
        return np.asarray(rounds.cards("held") != NO_CARD)

    def deal(self, cards: Array) -> Stage:
        classes = self._deal_of_class[classes_of(cards, self._rules.deck.jokers)]
        return Stage(self._deals, np.arange(len(cards)), self._deal_chances, classes)

    def bets(self, rounds: Rounds) -> list[Choice]:
        money = self._rules.currency.format
        return [
            Choice("price", "the price", rounds.stakes("price"), money),
            Choice("hands", "the number of hands", rounds.stakes("hands")),
            Choice("coins", "the number of coins", rounds.stakes("coins")),
            Choice("staked", "the whole stake", rounds.staked_minor, money),
        ]

    def kinds(self, rounds: Rounds) -> Array:
        return rounds.stakes("hands")

    def wins(self, rounds: Rounds) -> Array:
        return np.asarray(rounds.outcome("win_minor"))

    def stages(self, rounds: Rounds) -> Iterator[Stage]:
        amounts, award = self._prizes(rounds)
        returned = rounds.outcome("win_minor") + rounds.paid_minor - rounds.due_minor
        yield Stage(
            self._draws,
            np.arange(len(rounds)),
            self._odds.chances(rounds.cards("dealt"), (rounds.cards("held") != NO_CARD)),
            self._odds.kinds(rounds.repeated_cards("final").values),
            rounds.stakes("hands"),
            [
                Choice(
                    "held",
                    "the number of cards held",
                    (rounds.cards("held") != NO_CARD) @ np.ones(5, np.int8),
                ),
                Choice(
                    "dealt",
                    "the deal",
                    self._odds.kinds(rounds.cards("dealt")),
                    self._kind,
                    ordered=False,
                ),
            ],
            Money(amounts, rounds.staked_minor, returned, award=award),
        )
        if self._rules.double:
            yield from self._doubles(rounds)

    def _kind(self, kind: int) -> str:
        line, missed = (self._names[x[kind]] for x in (self._odds.lines, self._odds.short_of))
        words = line or (f"one card short of {missed}" if missed else "far from any line")
        return in_words(words).lower()

    def _prizes(self, rounds: Rounds) -> tuple[Array, Award | None]:
        rules, base = self._rules, self._rules.coins_max + 1
        keys = rounds.stakes("price") * base + rounds.stakes("coins")
        bets = np.unique(keys)
        amounts, shares = zip(
            *(self._prizes_of(*divmod(x, base)) for x in bets.tolist()), strict=True
        )
        bet_of = np.searchsorted(bets, keys)
        by_round = np.take(np.array(amounts)[:, self._odds.lines], bet_of, axis=0)
        if not rules.jackpot:
            return by_round, None
        hands = rounds.stakes("hands") if rules.jackpot.share == "total_stake" else 1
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
            stake_minor, prizes = (
                price_minor * coins,
                prizes_at(self._rules, 1, price_minor, coins=coins),
            )
            share = (
                0 if prizes.jackpot_line is None else share_of_meter(self._rules, 1, stake_minor)
            )
            amounts = [float(pay * stake_minor) for pay in [*prizes.fixed, Fraction()]]
            self._known_prizes[price_minor, coins] = amounts, float(share)
        return self._known_prizes[price_minor, coins]

    def _doubles(self, rounds: Rounds) -> Iterator[Stage]:
        """The up card comes after the player has committed, so it is a part of the outcome."""
        double, rows, at_stake = (
            self._rules.double,
            rounds.repeated_cards("doubles").owners,
            rounds.outcome("at_stake_minor").values,
        )
        assert double
        up, picked = rounds.repeated_cards("doubles").values.T // 4
        tie = {"win": double.multiplier - 1, "push": 0, "lose": -1}[double.tie]
        gains, ended = np.array([double.multiplier - 1, tie, -1]), np.sign(up - picked) + 1
        steps = np.arange(len(rows)) - rounds.repeated_cards("doubles").starts[rows] + 1
        choices = [
            Choice("double_step", "the double's step", steps),
            Choice("double_amount", "the amount doubled", at_stake, self._rules.currency.format),
        ]
        money = Money(np.outer(at_stake, gains), np.zeros(len(rows)), at_stake * gains[ended])
        yield Stage(_DOUBLE, rows, np.array([[24, 3, 24]]) / 51, ended, None, choices, money)
        chances = np.column_stack([48 - 4 * up, np.full(len(up), 3), 4 * up]) / 51
        shown = [Choice("up_card", "the up card", up, RANK_NAMES.__getitem__)]
        picks = Outcomes("double.pick", "picks", _DOUBLE.lines, _DOUBLE.events[:1])
        yield Stage(picks, rows, chances, ended, None, shown)

    def draws(self, rounds: Rounds) -> Iterator[Draw]:
        yield Draw(
            "draws",
            np.arange(len(rounds)),
            rounds.cards("dealt"),
            rounds.repeated_cards("final").values,
            rounds.stakes("hands"),
        )
        rows, cards = (
            rounds.repeated_cards("doubles").owners,
            rounds.repeated_cards("doubles").values,
        )
        yield Draw("double.up_cards", rows, cards[:, :0], cards[:, :1], own_deck_size=JOKER)
        yield Draw("double.picked_cards", rows, cards[:, :1], cards[:, 1:], own_deck_size=JOKER)

    def more_parts(self, rounds: Rounds, tested: Array) -> Iterator[tuple[str, Part]]:
        yield from (("independence", part) for part in shared_cards(rounds, tested, self.deck_size))
