"""A round of video poker, as its spec lays it out."""

from collections.abc import Mapping

from certification.layout import Choice, Count, Holder, Layout, Wager
from game.cards import HAND_SIZE, STANDARD_DECK, deck_with
from game.families.video_poker.model import Deal
from specs.families.video_poker.rules import RuleId, VideoPokerRules
from specs.model import Spec

_HOLDERS = (
    Holder(column="dealt", text="dealt", size=HAND_SIZE, places=tuple(range(HAND_SIZE))),
    Holder(column="final", text="final", size=HAND_SIZE, repeats="hand", keeps="held"),
    # A history shows the up card of a double and the card that was picked, and no others.
    Holder(column="doubles", text="double", size=2, repeats="double", own_deck=STANDARD_DECK),
)


def layout(spec: Spec) -> Layout:
    rules = VideoPokerRules.of(spec)
    base = Wager(
        id="base",
        text="Price",
        kind="ante",
        column="price",
        offered=rules.prices_minor,
        limits=("price_min_minor", "price_max_minor"),
        rule=RuleId.PRICE,
        counts=(
            Count(column="coins", unit="coin", offered=rules.coin_counts, rule=RuleId.COINS),
            Count(column="hands", unit="hand", offered=rules.hand_counts, rule=RuleId.HANDS),
        ),
        feeds_the_meter=rules.jackpot is not None,
    )
    held = Choice(
        column="held", among="dealt", least=rules.min_hold, most=HAND_SIZE, rule=RuleId.HOLD
    )
    return Layout(
        currency=spec.currency,
        deck=deck_with(rules.deck.jokers),
        holders=_HOLDERS,
        first_places=_HOLDERS[0].places,
        wagers=(base,),
        choices=(held,),
        caps={"double_win_max_minor": rules.double.win_max_minor} if rules.double else {},
    )


def opening_move(layout: Layout, stakes: Mapping[str, int]) -> Deal:
    return Deal(stakes["price"], stakes["hands"], stakes["coins"])
