"""A recorded Wild Five round, settled again by the engine."""

from typing import Any

from certification.histories.settling import Fault, FaultError, Settled, Settler
from certification.ingest.mapping import Mapping
from certification.ingest.values import UnreadableError
from certification.wording import counted
from game.card_source import StackedCards
from game.cards import HAND_SIZE, JOKER, Card, Cards, deck_with, show_cards
from game.errors import MalfunctionError, RefusedError
from game.wild_five.dealer import ends_as_strong
from game.wild_five.model import Deal, Fold, Play, Showdown
from specs.model import Spec
from specs.wild_five import SEVEN_CARD_STRAIGHT_FLUSH, RuleId

EVERY_ROUND = (RuleId.DECK, RuleId.ORDER, RuleId.ANTE, RuleId.STEP, RuleId.BONUS_EQUALS_ANTE)
SOME_ROUNDS = (
    *(RuleId.WILD_5_STAKE, RuleId.WILD_7_STAKE, RuleId.FOLD, RuleId.PLAY_SIZE, RuleId.DISCARD),
    *(RuleId.QUALIFY, RuleId.WIN, RuleId.TIE, RuleId.LOSS, RuleId.BONUS, RuleId.WILD_5),
    *(RuleId.WILD_7, RuleId.MAX_PAYOUT, "play.stand", "ranking.order", "ranking.joker"),
    *("ranking.ace", "ranking.ties", "dealer.joker", "dealer.community", "side_bets.independent"),
    *("wild_7.prize", "wild_7.seven_card_run"),
)
NO_CARD = -1


class WildFiveSettler(Settler):
    def __init__(self, spec: Spec, mapping: Mapping) -> None:
        super().__init__(spec, mapping)
        self._deal, self._play_minor = Deal(0, 0), 0

    def read_stakes(self, settled: Settled) -> None:
        ante_minor = self.amount("ante")
        side_bets = [self.amount(x) if self.has(x) else 0 for x in ("wild_5", "wild_7")]
        self._deal = Deal(ante_minor, ante_minor, *side_bets)
        # A round may be voided before there is any Play.
        self._play_minor = self.amount("play") if self.has("play") or not settled.void else 0
        settled.staked_minor = 2 * ante_minor + sum(side_bets) + self._play_minor
        settled.kind = self._play_minor // max(1, ante_minor)

    def play(self, settled: Settled) -> None:
        self.rate(settled, self.cards("player_cards"))
        if settled.void and not self._play_minor:
            return  # it may have come before the decision, so there is no telling how it would end
        deal, play_minor, discard = self._deal, self._play_minor, self._one_card("discard")
        dealer_discard = (
            self._one_card("dealer_discard") if "dealer_discard" in self.cells else None
        )
        player, dealer, community = self._table()
        if not play_minor and (discard or dealer_discard):
            raise FaultError(
                "move", RuleId.FOLD, "no discard on a fold", str(discard or dealer_discard)
            )
        layout = player + dealer + community
        if len(layout) < 12:  # a fold need not show the cards that it never met
            spare = tuple(card for card in deck_with(1) if card not in layout)
            layout = player + (dealer or spare[:5]) + (community or spare[5:7])
        try:
            cards = StackedCards([layout])
            state, _ = self.step(self.idle.state, deal, cards)
            _, events = self.step(state, Play(play_minor, discard) if play_minor else Fold(), cards)
        except RefusedError as refusal:
            is_a_move = refusal.rule == RuleId.DISCARD
            stakes = (*deal.stakes_minor().items(), ("play", play_minor))
            found = (
                str(discard) if is_a_move else ", ".join(f"{x} {self.money(y)}" for x, y in stakes)
            )
            cause = "move" if is_a_move else "stake"
            raise FaultError(
                cause, refusal.rule, f"a legal {cause}", f"{found}. {refusal.reason}"
            ) from None
        except MalfunctionError as error:
            raise FaultError(
                "card", error.rule, "cards that one deck can give", error.reason
            ) from None

        result, due_minor = events[-2], events[-1].amount_minor
        showdown: Showdown | None = events[2] if play_minor else None
        if (
            showdown
            and "dealer_discard" in self.cells
            and not ends_as_strong(dealer, showdown.dealer_discard, dealer_discard)
        ):
            expected = f"{showdown.dealer_discard or 'a stand'} from {show_cards(dealer)}"
            found = str(dealer_discard or "a stand")
            settled.faults.append(
                Fault(
                    "dealer_discard",
                    showdown.dealer_rule or "",
                    expected,
                    found,
                    settled.staked_minor,
                )
            )
        wagers = {wager.wager: wager for wager in result.wagers}
        cut = any(wager.cut_minor for wager in result.wagers)
        # One sum cannot show which wager was paid wrongly, so the rarest win is named.
        hits = (wagers[x] for x in ("wild_7", "wild_5", "bonus") if x in wagers and wagers[x].line)
        likeliest = next(hits, wagers["ante"]).rule
        settled.due_minor = settled.win_due_minor = due_minor
        self.compare(
            settled,
            "paid",
            RuleId.MAX_PAYOUT if cut else likeliest,
            due_minor,
            settled.paid_minor,
        )
        settled.exercised = [RuleId.MAX_PAYOUT] * cut + _exercised(
            result, showdown, layout, discard
        )

        wild_5, wild_7 = (wagers.get(x) for x in ("wild_5", "wild_7"))
        wild_5_back, wild_7_back = (
            x.returned_minor + x.cut_minor if x else 0 for x in (wild_5, wild_7)
        )
        settled.sample = {
            "rounds": [
                *player,
                *(dealer or [NO_CARD] * HAND_SIZE),
                *(community or [NO_CARD] * 2),
                *(
                    discard if discard else NO_CARD,
                    deal.ante_minor,
                    settled.kind,
                    result.result == "win",
                ),
                *(deal.wild_5_minor, wild_5_back, deal.wild_7_minor, wild_7_back),
                settled.paid_minor - (wild_7.returned_minor if wild_7 else 0),
            ]
        }

    def _one_card(self, column: str) -> Card | None:
        cards = () if self.cells[column].strip().lower() == "stand" else self.cards(column)
        if len(cards) > 1:
            raise FaultError("move", RuleId.DISCARD, f"one {column} at most", show_cards(cards))
        return cards[0] if cards else None

    def _table(self) -> tuple[Cards, Cards, Cards]:
        played = bool(self._play_minor)
        player, dealer, community = map(self.cards, ("player_cards", "dealer_cards", "community"))
        for column, cards, count, needed in (
            ("player_cards", player, HAND_SIZE, True),
            ("dealer_cards", dealer, HAND_SIZE, played),
            ("community", community, 2, played or self._deal.wild_7_minor),
        ):
            if needed and not cards:
                raise UnreadableError(f"{column}: it is blank")
            if cards and len(cards) != count:
                raise FaultError(
                    "card", "deal.order", f"{counted(count, 'card')} in {column}", show_cards(cards)
                )
        return player, dealer, community


def _exercised(
    result: Any, showdown: Showdown | None, layout: Cards, discard: Card | None
) -> list[str]:
    seen = []
    for wager in result.wagers:
        seen.append(wager.rule)
        if wager.line:
            seen.append(f"{wager.wager}.{wager.line}")
        if wager.wager.startswith("wild_"):
            seen.append(f"stakes.{wager.wager}")
            seen += ["side_bets.independent"] * bool(wager.line and result.result != "win")
            seen += ["wild_7.prize"] * bool(wager.line and wager.wager == "wild_7")
            seen += ["wild_7.seven_card_run"] * (wager.line == SEVEN_CARD_STRAIGHT_FLUSH)
    if showdown:
        conditions = {
            RuleId.PLAY_SIZE: True,
            RuleId.DISCARD if discard else "play.stand": True,
            showdown.dealer_rule or "": True,
            "dealer.community": showdown.dealer_discard,
            "dealer.joker": JOKER in layout[5:10],
            "ranking.joker": JOKER in layout[:10],
            "ranking.ties"
            if showdown.player_hand == showdown.dealer_hand
            else "ranking.order": True,
            "ranking.ace": showdown.player_hand == "straight"
            and {2, 5, 14} <= {x.rank for x in layout[:5]},
        }
        seen += [rule for rule, met in conditions.items() if met]
    return seen
