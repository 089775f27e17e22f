"""A round of video poker, as its spec lays it out."""

from certification.core.interface.layout import Choice, Count, Holder, Layout, Reported, Wager
from certification.core.interface.opening import OpeningMove
from game.cards import HAND_SIZE, STANDARD_DECK, deck_with
from game.families.video_poker.model import Deal
from specs.families.video_poker.rules import RuleId, VideoPokerRules
from specs.model import Spec

_HOLDERS = (
    Holder(
        column="dealt",
        text="dealt",
        size=HAND_SIZE,
        places=tuple(range(HAND_SIZE)),
        rule=RuleId.DECK,
        comes_whole=True,
    ),
    Holder(
        column="final",
        text="final",
        size=HAND_SIZE,
        repeats="hand",
        keeps="held",
        rule=RuleId.OWN_DECK,
    ),
    # A history shows the up card of a double and the card that was picked, and no others.
    Holder(column="doubles", text="double", size=2, repeats="double", own_deck=STANDARD_DECK),
)
_SUBJECTS = {
    "draws": "The draws",
    "independence": "The independence of a round's hands",
    "double": "The doubles",
}
_LIKELY_HEADERS = {
    "price": "denomination denom coinvalue coinsize betperhand unitbet stakeperhand",
    "coins": "betlevel coincount credits",
    "hands": "handcount numhands lines",
    "dealt": "deal initial initialcards initialhand starting firsthand",
    "held": "hold holds holdmask kept keep",
    "final": "finalcards finalhands draw drawn result hands",
    "jackpot_meter": "jackpot meter progressive pool jp",
    "meter_id": "jackpotid poolid",
    "win": "basewin linewin",
    "doubles": "gambles gamble risk doubleup",
}


def layout(spec: Spec) -> Layout:
    rules = VideoPokerRules.of(spec)
    base = Wager(
        id="base",
        text="Price",
        kind="ante",
        column="price",
        offered=rules.prices_minor,
        quoted=rules.top_price_minor,
        limits=("price_min_minor", "price_max_minor"),
        prices_setting="price_steps_minor",
        rule=RuleId.PRICE,
        counts=(
            Count(
                column="coins",
                unit="coin",
                offered=rules.coin_counts,
                quoted=rules.coins_max,
                rule=RuleId.COINS,
            ),
            Count(
                column="hands",
                unit="hand",
                offered=rules.hand_counts,
                quoted=rules.hands_min,
                rule=RuleId.HANDS,
            ),
        ),
    )
    held = Choice(
        column="held", among="dealt", least=rules.min_hold, most=HAND_SIZE, rule=RuleId.HOLD
    )
    bet = ("price", "hands") if rules.coin_counts == (1,) else ("price", "coins", "hands")
    return Layout(
        currency=spec.currency,
        deck=deck_with(rules.deck.jokers),
        holders=_HOLDERS,
        first_places=_HOLDERS[0].places,
        wagers=(base,),
        opening=OpeningMove(Deal, {"price_minor": "price", "hands": "hands", "coins": "coins"}),
        choices=(held,),
        reported=(Reported("win", "win"),),
        columns=(*bet, "dealt", "held", "final", "jackpot_meter", "win", "doubles"),
        aliases=dict.fromkeys(("double", "doubleup", "doubleups", "gamble"), "doubles"),
        fairness_subjects=_SUBJECTS,
        likely_headers=_LIKELY_HEADERS,
        most_doubles=rules.double.count_max if rules.double else 0,
        cap_settings=("double_win_max_minor",),
    )
