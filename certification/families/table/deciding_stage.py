"""The stage that decides a round of a table game, given the player's cards and choices."""

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.analysis.maths.wager import NOTHING
from certification.core.interface.odds import Covariate, Money, Outcomes, OutcomeSet, Stage
from certification.core.interface.rounds import Flags, Rounds
from certification.core.kinds import kinds_of
from certification.families.table.maths.cases import Endings
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.kernel import results_of, strengths_in
from certification.families.table.maths.main_game import MainGame
from certification.families.table.maths.payouts import ByWager, Payouts, cut_minor
from certification.families.table.maths.ranks import Strengths
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.stage_odds import HandOdds, showdown_chances
from certification.families.table.recording import ended_early
from specs.families.table.rules import MAIN, RESULTS, Hand


class DecidingStage:
    """Against a dealer, it is his hidden cards. With none, it is the last cards to be turned.

    A fold is one more outcome, after the others. The money is that of the main game, and of the
    side bets that depend on the play. A round with no ante counts as a fold with nothing at stake.
    """

    def __init__(self, game: MainGame) -> None:
        self._game, rules = game, game.rules
        own, seen = rules.player_hand, rules.decisions[-1].seen

        def is_decided_here(payouts: Payouts) -> bool:
            is_known = (hand == own or set(hand.places) <= set(seen) for hand in payouts.hands)
            return bool(rules.dealer_hand) or all(is_known)

        main, *sides = (game.kernel.payouts[name] for name in (MAIN, *game.counted_with_it))
        self._payouts = [main, *filter(is_decided_here, sides)]
        self._hands = [rules.player_hand, *(x for each in self._payouts for x in each.hands)]
        self._last_cards: HandOdds | None = None
        if rules.dealer_hand:
            self._outcomes = _showdowns(bool(rules.qualifies_with))
            return
        if not (is_decided_here(main) and HandOdds.can_count(seen, own)):
            raise UnsolvedError("Too much is turned after the last decision.")
        # The kinds of the player's own hand are the first of all the kinds, and go best first here.
        endings = game.endings
        falling = np.argsort(-endings.examples[own][: endings.parts[own].max() + 1])
        self._outcome_of = falling.argsort()[endings.parts[own]]
        self._examples = endings.examples[own][falling]
        self._last_cards = HandOdds(seen, own, self._outcome_of)
        self._outcomes = _final_hands(endings, falling)

    def stage(self, rounds: Rounds, deals: Deals) -> Stage:
        game, folded, rules = self._game, ended_early(rounds), self._game.rules
        every_stake = {x.id: rounds.stakes(x.id) for x in rules.staked_wagers}
        wagers = [wager for each in self._payouts for wager in each.schedules]
        stakes = {wager: every_stake[wager] for wager in wagers if wager in every_stake}
        strengths = strengths_in(deals, [*self._hands, rules.dealer_hand])
        results = results_of(rules, strengths, game.kernel.qualifying)

        count, played = len(self._outcomes.lines), np.flatnonzero(~folded)
        chances = np.zeros((len(deals), count))
        if self._last_cards:
            chances[played, :-1] = self._last_cards.chances(deals[played])
            ended = self._outcome_of[strengths[rules.player_hand]]
        else:
            chances[played, :-1], ended = showdown_chances(game, deals[played]), results
        chances[:, -1] = folded

        of_hands = (x for each in self._payouts for x in each.traits(strengths))
        kinds, examples = kinds_of([folded, results, *stakes.values(), *of_hands])
        by_kind = self._amounts_minor(
            {hand: each[examples] for hand, each in strengths.items()},
            {wager: each[examples] for wager, each in stakes.items()},
            results[examples],
            folded[examples],
        )
        amounts, due = by_kind.astype(np.float64).take(kinds, axis=0), by_kind[:, -1].take(kinds)

        staked = np.asarray(sum(stakes.values()))
        # One sum is recorded, so any error in it is put down to these wagers.
        money = Money(amounts, staked, rounds.paid_minor - rounds.due_minor + due)
        antes = sum(every_stake[x.id] for x in rules.main_wagers if x.id in every_stake)
        antes = antes // every_stake[rules.base_wager.id].clip(1)
        return Stage(
            self._outcomes,
            np.arange(len(deals)),
            chances,
            ended=np.where(folded, count - 1, ended),
            covariates=[Covariate("antes", "the main game's stake, in antes,", antes)],
            money=money,
        )

    def had_she_played(self, rows: Ints, deals: Deals) -> Stage:
        """The showdowns of some folded rounds, whose cards are all known."""
        game, rules = self._game, self._game.rules
        strengths = strengths_in(deals, [rules.player_hand, rules.dealer_hand])
        chances = np.pad(showdown_chances(game, deals), ((0, 0), (0, 1)))
        ended = results_of(rules, strengths, game.kernel.qualifying)
        return Stage(self._outcomes, rows, chances, ended)

    def _amounts_minor(
        self, strengths: dict[Hand, Strengths], stakes: ByWager, results: Ints, folded: Flags
    ) -> Ints:
        """By round and outcome: what would come back. In the fold's place is what did."""
        rules = self._game.rules

        def returned(results: Ints, strengths: dict[Hand, Strengths]) -> Ints:
            back: dict[str, Ints] = {}
            for each in self._payouts:
                back |= each.returned_minor(each.outcomes(results, strengths, folded), stakes)
            return np.asarray(sum(back.values()) - cut_minor(rules, back, stakes))

        amounts = np.zeros((len(results), len(self._outcomes.lines)), np.int64)
        if self._last_cards:
            for outcome, example in enumerate(self._examples):
                supposed = strengths | {rules.player_hand: np.full(len(results), example)}
                amounts[:, outcome] = returned(results, supposed)
        else:
            for outcome in range(len(rules.results)):
                amounts[:, outcome] = returned(np.full(len(results), outcome), strengths)
        amounts[:, -1] = returned(results, strengths)
        return amounts


def _showdowns(must_qualify: bool) -> Outcomes:
    names = np.array([*RESULTS, "fold"])
    played, ahead = names != "fold", np.char.endswith(names, "win")
    events = [OutcomeSet("players held the better hand in {} showdowns", ahead, played)]
    if must_qualify:
        short = np.char.startswith(names, "unqualified")
        words = "players held the better hand or the dealer fell short in {} showdowns"
        events += [
            OutcomeSet(words, ahead | short, played),
            OutcomeSet("the dealer fell short of qualifying in {} showdowns", short, played),
            OutcomeSet("the dealer qualified in {} won showdowns", ~short, ahead),
        ]
    lines = [name.removeprefix("unqualified_") for name in names.tolist()]
    return Outcomes(
        "dealer.showdowns", "rounds", [x * (x in ("win", "tie")) for x in lines], events
    )


def _final_hands(endings: Endings, kinds: Ints) -> Outcomes:
    """The last course is the boldest, which never folds."""
    cases, rules = endings.cases(), endings.kernel.rules
    places = cases.lines.reshape(endings.shape)[-1, kinds, 0]
    names = [cases.payouts.lines[place] for place in places]
    nets = np.append(endings.nets[0][-1, kinds, 0], 0)
    played = np.arange(len(nets)) < len(kinds)
    events = [
        OutcomeSet("{} hands that were played to the end won", nets > 0, played),
        OutcomeSet(
            "{} hands won more than the least prize",
            nets > nets[nets > 0].min(initial=nets.max()),
            played,
        ),
    ]
    question = "community" if rules.places["community"] else "deal"
    lines = [name * (name != NOTHING) for name in names]
    return Outcomes(f"{question}.final_hands", "rounds", [*lines, ""], events)
