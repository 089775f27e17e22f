"""Each family's part of the screen. A board shows a view, and decides nothing."""

from collections.abc import Iterable
from typing import Any

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll

from certification.table.view import View
from certification.table.widgets import FACE_DOWN, CardSlot, Tappable, Words, small_cards
from certification.wording import counted, harmless, in_words, wager_name
from game.money import MICRO_PER_MINOR
from game.video_poker.jackpot import award
from specs.model import MINOR_PER_UNIT, Spec
from specs.video_poker import VideoPokerRules

WAGERS = ("ante", "bonus", "play", "wild_5", "wild_7")

_HANDS_ACROSS = 5


class _Scroll(VerticalScroll, can_focus=False):
    pass


class Board(Vertical):
    def __init__(self, spec: Spec) -> None:
        super().__init__(id="board")
        self.spec, self.money = spec, spec.currency.format

    def show(self, view: View, meter_minor: int) -> None:
        raise NotImplementedError

    def say(self, name: str, text: str | Text) -> None:
        self.query_one(f"#{name}", Words).say(text)

    def slots(self, name: str) -> list[CardSlot]:
        return list(self.query(f"#{name} CardSlot").results(CardSlot))

    def button(self, name: str, text: str, ready: bool) -> None:
        self.say(name, text)
        self.query_one(f"#{name}").set_class(not ready, "idle")

    @staticmethod
    def seat(name: str, count: int, tap: str = "") -> Vertical:
        slots = (
            CardSlot(f"{name}-{n}", f"{tap}({n})" if tap else "nothing")
            for n in range(1, count + 1)
        )
        return Vertical(
            Words(id=f"{name}-caption", classes="caption"),
            Horizontal(*slots, id=name),
            classes="seat",
        )


class WildFiveBoard(Board):
    def compose(self) -> ComposeResult:
        yield Horizontal(self.seat("dealer", 5), self.seat("community", 2), classes="row")
        yield Horizontal(
            self.seat("player", 5, "card"), Tappable("logo", "pay_table"), classes="row"
        )
        yield Words(id="outcome", classes="caption")
        spots = (
            Tappable(x, f"raise_wager('{x}')", classes="spot", held=f"clear('{x}')") for x in WAGERS
        )
        yield Horizontal(*spots, classes="row")
        yield Horizontal(
            *(Tappable(x, x, classes="button") for x in ("chip", "fold", "deal")), id="controls"
        )

    def show(self, view: View, meter_minor: int) -> None:
        revealed, showdown = (view.events.get(x, {}) for x in ("revealed", "showdown"))
        hidden = [FACE_DOWN if view.cards else None] * 5
        for name, cards, discards in (
            (
                "dealer",
                revealed.get("dealer_cards", "").split() or hidden,
                {showdown.get("dealer_discard")},
            ),
            ("community", revealed.get("community", "").split() or hidden, set()),
            ("player", view.cards or hidden, view.chosen),
        ):
            for slot, card in zip(self.slots(name), cards, strict=False):
                goes = card is not None and card in discards
                slot.show(card, "DISCARD" * goes, grey=goes)
            hand = showdown.get(f"{name}_hand")
            self.say(f"{name}-caption", name.capitalize() + (f": {in_words(hand)}" if hand else ""))
        self.say("logo", "WILD FIVE\n★ POKER ★\npay table")

        settled = {} if view.void else view.events.get("settled", {})
        results = {each["wager"]: each for each in settled.get("wagers", ())}
        for wager in WAGERS:
            stake_minor = view.play_minor if wager == "play" else view.bet.get(f"{wager}_minor", 0)
            lines = [wager_name(wager).upper(), self.money(stake_minor) if stake_minor else "-"]
            self.say(
                wager, "\n".join(lines + (self._result(results[wager]) if wager in results else []))
            )
        outcome = {
            "win": "You win",
            "tie": "A tie",
            "loss": "The dealer wins",
            "fold": "You fold",
        }.get(settled.get("result", ""), "")
        unqualified = ". The dealer does not qualify" * bool(
            settled and showdown and not showdown["qualified"]
        )
        self.say(
            "outcome",
            outcome
            and f"{outcome}{unqualified}. Paid {self.money(view.events['paid']['amount_minor'])}.",
        )
        self.button("fold", "Fold", view.in_round)
        self.button("deal", "Deal", not view.in_round or bool(view.play_minor))

    def _result(self, result: dict[str, Any]) -> list[str]:
        net_minor = result["returned_minor"] - result["stake_minor"]
        outcome = (
            f"wins {self.money(net_minor)}" if net_minor > 0 else "loses" if net_minor else "pushes"
        )
        line = in_words(result["line"] or "") * (result["wager"] not in ("ante", "play"))
        return [outcome, "capped" if result["cut_minor"] else line]

    def pay_tables(self) -> Table:
        columns = Table.grid(padding=(0, 3))
        parts = []
        for wagers in (("ante", "play", "bonus"), ("wild_5",), ("wild_7",)):
            parts.append(part := Table.grid(padding=(0, 1)))
            part.add_column()
            part.add_column(justify="right")
            for wager in wagers:
                part.add_row(Text(wager_name(wager).upper(), "bold"))
                for line in self.spec.pay_tables[wager]:
                    pay = (
                        self.money(int(line.pay) * MINOR_PER_UNIT).removesuffix(".00")
                        if wager == "wild_7"
                        else f"{line.pay} to 1"
                    )
                    part.add_row(Text(in_words(line.id)), Text(pay))
        columns.add_row(*parts)
        return columns


class VideoPokerBoard(Board):
    def compose(self) -> ComposeResult:
        yield _Scroll(Words(id="pay-lines"), id="pays")
        yield Words(id="jackpot")
        others = _Scroll(Words(id="small-hands"), id="others")
        yield Vertical(
            others, Horizontal(self.seat("hand", 5, "card"), classes="row"), id="drawing"
        )
        yield Vertical(
            Horizontal(self.seat("ladder", 5, "pick_slot"), classes="row"), id="doubling"
        )
        yield Horizontal(
            *_stepper("price"),
            *_stepper("hands"),
            *(Tappable(x, x, classes="button") for x in ("double", "collect", "deal")),
            id="controls",
        )

    def show(self, view: View, meter_minor: int) -> None:
        price_minor, hands = view.bet["price_minor"], view.bet["hands"]
        self._show_pays(price_minor, hands, meter_minor)
        drawn, shown, decided = (
            view.events.get(x) for x in ("drawn", "double_shown", "double_decided")
        )
        self.query_one("#drawing").display, self.query_one("#doubling").display = (
            not shown,
            bool(shown),
        )
        win_minor = (decided or drawn or {}).get("win_minor", 0)
        if shown:
            self._show_double(view, shown["up_card"], decided)
        else:
            waiting = [x if x in view.chosen else FACE_DOWN for x in view.cards] or [FACE_DOWN] * 5
            finals = drawn["hands"] if drawn else [{"cards": " ".join(waiting)}] * hands
            self._show_hands(view, finals)
        self.say("price", f"Price {self.money(price_minor)}")
        self.say("hands", counted(hands, "hand"))
        for name, sign in (
            ("price-down", "-"),
            ("price-up", "+"),
            ("hands-down", "-"),
            ("hands-up", "+"),
        ):
            self.button(name, sign, not view.in_round)
        offered = view.in_round and bool(drawn) and bool(decided or not shown)
        self.button("double", "Double", offered)
        self.button(
            "collect", f"Collect {self.money(win_minor)}" if offered else "Collect", offered
        )
        holding = view.in_round and not drawn
        self.button(
            "deal",
            "Draw" if holding else f"Deal {self.money(price_minor * hands)}",
            holding or not view.in_round,
        )

    def _show_pays(self, price_minor: int, hands: int, meter_minor: int) -> None:
        rules, prize_minor = VideoPokerRules.of(self.spec), 0
        if rules.jackpot:
            prize_minor = award(
                rules, rules.jackpot, meter_minor * MICRO_PER_MINOR, price_minor, hands
            ).award_minor
            self.say(
                "jackpot",
                f"JACKPOT {self.money(prize_minor)} at this bet, from a meter of"
                f" {self.money(meter_minor)}",
            )
        cells = []
        for line in rules.pay_table:
            pay_minor = prize_minor if line.pay == "jackpot" else line.pay * price_minor
            cells.append(f"{in_words(line.id)[:20]:<20}{self.money(pay_minor):>10}")
        height = -(-len(cells) // 3)
        self.say("pay-lines", "\n".join("  ".join(cells[row::height]) for row in range(height)))

    def _label(self, hand: dict[str, Any], width: int) -> str:
        if not hand.get("win_minor"):
            return ""
        amount = self.money(hand["win_minor"])
        return f"{in_words(hand['line'], short=width < 20)[: width - len(amount) - 1]} {amount}"

    def _show_hands(self, view: View, finals: list[dict[str, Any]]) -> None:
        first, *others = finals
        played = "line" in first
        cards = first["cards"].split() if played else view.cards or [FACE_DOWN] * 5
        for slot, card in zip(self.slots("hand"), cards, strict=False):
            slot.show(card, "HELD" * (card in view.chosen), grey=played and not first["win_minor"])
        self.say("hand-caption", Text(harmless(self._label(first, 48)), "bold #ffe14d"))
        rows = []
        for start in range(0, len(others), _HANDS_ACROSS):
            some = others[start : start + _HANDS_ACROSS]
            rows.append(
                Text(" ").join(
                    small_cards(x["cards"].split(), played and not x["win_minor"]) for x in some
                )
            )
            rows.append(
                Text(
                    " ".join(self._label(x, 18).center(18, "\u00a0") for x in some).center(
                        19 * len(some), "\u00a0"
                    ),
                    "bold #ffe14d",
                )
            )
        self.say("small-hands", Text("\n").join(rows))

    def _show_double(self, view: View, up_card: str, decided: dict[str, Any] | None) -> None:
        down = decided["down_cards"].split() if decided else [FACE_DOWN] * 4
        for place, (slot, card) in enumerate(
            zip(self.slots("ladder"), [up_card, *down], strict=False)
        ):
            picked = bool(decided) and place == view.picked_place
            slot.show(
                card, "PICKED" if picked else str(place) if place else "TO BEAT", picked=picked
            )
        words = {"win": "You win", "push": "A push: you keep", "lose": "You lose. Your win is"}
        outcome = (
            f"{words[decided['result']]} {self.money(decided['win_minor'])}"
            if decided
            else "DOUBLE: pick a card"
        )
        self.say("ladder-caption", outcome)


def _stepper(name: str) -> Iterable[Words]:
    yield Tappable(f"{name}-down", f"{name}(-1)", classes="button")
    yield Words(id=name, classes="value")
    yield Tappable(f"{name}-up", f"{name}(1)", classes="button")
