"""The rare and awkward rounds of a table game."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from certification.conform.edges import (
    Holding,
    category_edges,
    edge_among,
    qualifying_edges,
    showdown_edges,
)
from certification.conform.ladder import HandLadder, Rung
from certification.core.interface.notable import DrilledRound, Edge, NotableDeals, Outline, Stakes
from certification.core.wording import in_words
from certification.families.table.finder import DealFinder
from certification.families.table.scripts import declining, played_out
from certification.play.scenarios.bets import Bets
from certification.play.scenarios.limits import cap_outline, funds_outline
from game.cards import ACE, Cards
from game.codec import encode
from game.families.table.examples import every_hand
from game.families.table.model import Check, Fold, Raise, TableState, TakeBack
from game.families.table.ranking import RankedHand, meets, reaches
from game.families.table.settlement import hand_in
from game.round import Move
from game.seat import AMPLE_MINOR, Seat
from specs.families.table.rules import Decision, Hand, TableRules
from specs.families.table.vocabulary import Ranking
from specs.model import Deck, ScenarioStep, Spec
from specs.pays import exact_pay


def notable_deals(spec: Spec) -> NotableDeals:
    rounds = _Outliner(spec)
    return NotableDeals(
        of_play=rounds.of_play(),
        of_stakes=rounds.of_stakes(),
        winning=rounds.winning,
        drilled=rounds.drilled(),
        edges=_edges(rounds.rules, spec.deck),
    )


class _Outliner:
    def __init__(self, spec: Spec) -> None:
        self.spec, self.rules, self.bets = spec, TableRules.of(spec), Bets(spec)
        self.finder, self.seat = DealFinder(self.rules), Seat.at(spec, AMPLE_MINOR)

    @cached_property
    def best(self) -> Cards:
        """The player has the strongest hand that there is, which opens every raise to her."""
        return self.finder.strongest()

    def winning(self, stakes: Stakes) -> list[ScenarioStep]:
        return self._round(self.best, stakes)

    def of_play(self) -> Iterator[Outline]:
        for name, which, dealt in self.finder.of_every_line():
            yield Outline(f"{name}.{which}", f"The {which} hand of {name}.", self._round(dealt))
        for name, text, found in self._boundaries():
            if found:
                yield Outline(name, text, self._round(found))
        for decision in self.rules.decisions:
            yield from self._of_decision(decision)
        deal, *rest = self._round(self.best)
        check = encode(Check())
        yield Outline("out-of-turn", "Moves out of turn.", [check, deal, deal, *rest, check])

    def _boundaries(self) -> Iterator[tuple[str, str, Cards | None]]:
        rules, finder = self.rules, self.finder
        hers, his = rules.player_hand, rules.dealer_hand
        for result in rules.results if his else ():
            yield result, f"The showdown is: {in_words(result).lower()}.", finder.ending_in(result)
        for category in hers.ranking.order:
            dealt = finder.holding(hers, partial(_is_a, category))
            yield f"hand.{category}", f"Her weakest {in_words(category).lower()}.", dealt
        yield "low-straight", "The ace is low.", finder.holding(hers, lambda x: x.ace_is_low)
        yield "no-wrap", "A straight does not wrap around.", finder.holding(hers, _wraps)
        if his:
            yield "last-rank", "Only the last rank tells the hands apart.", finder.closest()
        if his and rules.qualifies_with:
            for which, dealt in finder.either_side(his, rules.qualifies_with).items():
                yield f"qualify.{which}", f"The dealer's qualifying hand, {which}.", dealt

    def _of_decision(self, decision: Decision) -> Iterator[Outline]:
        ante, name = self.rules.ante_min_minor, f"decision.{decision.id}"
        choices: dict[str, Move] = {decision.otherwise: declining(decision)}
        choices |= {"take-back": TakeBack()} if decision.takes_back else {}
        choices |= {f"{times}x": Raise(times * ante) for times in decision.raises}
        weakest = self.finder.weakest()
        for label, move in choices.items():
            for which, dealt in (("best", self.best), ("worst", weakest)):
                text = f"At {decision.id}: {label}, with the {which} hand."
                steps = self._trying(dealt, decision, [move])
                yield Outline(f"{name}.{label}.{which}", text, steps)

        moves: list[Move] = [Check(), Fold(), TakeBack(), Raise(ante + 1)]
        moves += [Raise(times * ante) for times in range(max(decision.raises, default=1) + 2)]
        wrong = [move for move in moves if move not in choices.values()]
        steps = self._trying(self.best, decision, wrong)
        yield Outline(f"{name}.refused", f"What {decision.id} does not offer.", steps)

        hers = self.rules.player_hand
        seen = Hand(tuple(place for place in hers.places if place in decision.seen), hers.ranking)
        for times, need in decision.raises.items():
            for which, dealt in self.finder.either_side(seen, need).items() if need else ():
                steps = self._trying(dealt, decision, [Raise(times * ante)])
                text = f"The hand for {times}x, {which}."
                yield Outline(f"{name}.{times}x.{which}", text, steps)

    def of_stakes(self) -> Iterator[Outline]:
        rules, bets, ante = self.rules, self.bets, self.rules.ante_min_minor
        yield Outline("ante-alone", "No side bet.", self.winning({bets.layout.ante.column: ante}))
        yield from self._with_no_ante()

        # The winning round takes the first chance to place each wager, and passes over later ones.
        offered = set()
        for decision in (each for each in rules.decisions if each.raises):
            if decision.wager in offered:
                steps = self._trying(self.best, decision, [Raise(min(decision.raises) * ante)])
                yield funds_outline(self.spec, f"funds.{decision.id}", steps)
            offered.add(decision.wager)

        if rules.max_payout_minor:
            yield cap_outline(self.spec, self.winning(bets.highest), {"max_payout_minor": 1})

        # One step up from the lowest stakes, a pay that is no whole number may leave a part.
        stakes = {column: offer[:2][-1] for column, offer in bets.offers.items()}
        fractions = [x for x, line in self.spec.pay_lines() if exact_pay(line.pay).denominator > 1]
        for name, which, dealt in self.finder.of_every_line() if fractions else ():
            if name in fractions and which == "strongest":
                text = f"How {name} is rounded."
                yield Outline(f"rounding.{name}", text, self._round(dealt, stakes))

    def _with_no_ante(self) -> Iterator[Outline]:
        rules, bets = self.rules, self.bets
        if not rules.bets_played_alone:
            return
        nothing = {bets.layout.ante.column: 0}
        yield Outline("no-stake", "Nothing is staked.", [bets.deal(nothing, self.best)])
        for bet in rules.side_bets:
            stakes = nothing | {bet.id: bet.min_minor}
            for which, dealt in (("best", self.best), ("worst", self.finder.weakest())):
                text = f"{bet.text} with no ante, and the {which} hand."
                yield Outline(f"{bet.id}-alone.{which}", text, [bets.deal(stakes, dealt)])

    def drilled(self) -> Iterator[DrilledRound]:
        def name_of(state: TableState, move: Move) -> str:
            if isinstance(move, Raise):
                # A raise that any hand may make is the one to drill, if there is one.
                raises = self.rules.decision(state.decision).raises
                if raises[move.amount_minor // state.ante_minor] and None in raises.values():
                    return ""
            return f"{state.decision}.{encode(move)['move']}"

        steps = played_out(self.seat, self.bets.move(self.bets.lowest), self.best)
        yield DrilledRound(self.best, [step.move for step in steps], name_of)

    def _round(self, dealt: Cards, stakes: Stakes | None = None) -> list[ScenarioStep]:
        stakes = stakes or self.bets.lowest
        _, *later = played_out(self.seat, self.bets.move(stakes), dealt)
        return [self.bets.deal(stakes, dealt), *(encode(step.move) for step in later)]

    def _trying(self, dealt: Cards, at: Decision, moves: Sequence[Move]) -> list[ScenarioStep]:
        stakes = self.bets.lowest
        _, *later = played_out(self.seat, self.bets.move(stakes), dealt, at.id, moves)
        return [self.bets.deal(stakes, dealt), *(encode(step.move) for step in later)]


def _is_a(category: str, hand: RankedHand) -> bool:
    return hand.category == category


def _wraps(hand: RankedHand) -> bool:
    """K-A-2, and so on up from the two."""
    low_ranks = range(len(hand.ranks) - 1, 1, -1)
    return hand.category == "high_card" and hand.ranks == (ACE, ACE - 1, *low_ranks)


def _edges(rules: TableRules, deck: Deck) -> Iterator[Edge]:
    def holding(hand: Hand) -> Holding:
        def makes(dealt: Cards, rung: Rung) -> bool:
            made = hand_in(dealt, hand)
            return (made.category, made.ranks) == (rung.category, rung.ranks)

        ladder = _ladder_of(hand.ranking, deck)
        return Holding(hand.places, rules.cards_dealt, ladder, makes, lambda move: move != Fold())

    hers, his = rules.player_hand, rules.dealer_hand
    for hand in (hers, his) if his else (hers,):
        yield from category_edges(holding(hand), "a hand at the edge of its kind")
    for wager in rules.wagers.values():
        held, ranking = holding(wager.hand), wager.hand.ranking
        hands = list(zip(every_hand(ranking), held.ladder.rungs, strict=True))
        for line in (line for lines in wager.tables.values() for line in lines):
            if rungs := [rung for hand, rung in hands if meets(hand, line.when, ranking)]:
                yield edge_among("a hand at the edge of its line", held, rungs)
    if his:
        yield from showdown_edges(holding(hers), holding(his))
    if his and (needs := rules.qualifies_with):
        failing = sum(not reaches(x, needs, his.ranking) for x in every_hand(his.ranking))
        yield from qualifying_edges(holding(his), failing, each_way=8)


@cache
def _ladder_of(ranking: Ranking, deck: Deck) -> HandLadder:
    hands = every_hand(ranking).items()
    return HandLadder((Rung(hand.category, hand.ranks, cards) for hand, cards in hands), deck)
