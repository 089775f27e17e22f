"""A round of Wild Five, as its spec lays it out."""

from certification.core.interface.layout import Choice, Holder, Layout, Reported, Wager
from certification.core.interface.opening import OpeningMove
from game.cards import deck_with
from game.families.wild_five.model import Deal
from specs.families.wild_five.rules import RuleId, WildFiveRules
from specs.model import Spec

RESULTS = ("fold", "win", "tie", "loss")
FOLD, WIN, TIE, LOSS = range(len(RESULTS))
"""The values of the outcome `result`."""

_HOLDERS = (
    Holder(column="player_cards", text="player", size=5, places=(0, 1, 2, 3, 4), comes_whole=True),
    Holder(column="dealer_cards", text="dealer", size=5, places=(5, 6, 7, 8, 9), comes_whole=True),
    Holder(column="community", text="community", size=2, places=(10, 11), comes_whole=True),
)
_OPENING = OpeningMove(
    Deal,
    {
        "ante_minor": "ante",
        "bonus_minor": "ante",
        "wild_5_minor": "wild_5",
        "wild_7_minor": "wild_7",
    },
)
_DISCARD = Choice(column="discard", among="player_cards", least=0, most=1, rule=RuleId.DISCARD)
_COLUMNS = (
    *("ante", "wild_5", "wild_7", "player_cards", "dealer_cards", "community"),
    *("play", "discard", "dealer_discard"),
)
_SUBJECTS = {
    "dealer": "The dealer's cards",
    "community": "The community cards",
    "side_bets": "The side bets",
}
_LIKELY_HEADERS = {
    "ante": "antebet",
    "player_cards": "playerhand hole seat pcards cards hand",
    "dealer_cards": "dealerhand dealer banker house dcards",
    "community": "board communitycards shared table",
    "play": "raise call playbet",
    "discard": "playerdiscard discarded swap",
    "dealer_discard": "housediscard dealerswap",
}


def layout(spec: Spec) -> Layout:
    """A side bet that the spec leaves out keeps its column, with no stake on offer."""
    rules = WildFiveRules.of(spec)
    step, sides = rules.stake_step_minor, rules.side_bets
    wild_5_stakes = range(rules.wild_5_min_minor, rules.wild_5_max_minor + 1, step)
    wagers = (
        Wager(
            id="ante",
            text="Ante",
            kind="ante",
            column="ante",
            offered=range(rules.ante_min_minor, rules.ante_max_minor + 1, step),
            quoted=rules.ante_min_minor,
            limits=("ante_min_minor", "ante_max_minor"),
            rule=RuleId.ANTE,
        ),
        Wager(id="bonus", text="Bonus", kind="matching", rule=RuleId.BONUS_EQUALS_ANTE),
        Wager(
            id="wild_5",
            text="Wild 5",
            kind="side",
            column="wild_5",
            offered=wild_5_stakes if "wild_5" in sides else (),
            limits=("wild_5_min_minor", "wild_5_max_minor"),
            rule=RuleId.WILD_5_STAKE,
        ),
        Wager(
            id="wild_7",
            text="Wild 7",
            kind="side",
            column="wild_7",
            offered=(rules.wild_7_price_minor,) if "wild_7" in sides else (),
            limits=("wild_7_price_minor",),
            rule=RuleId.WILD_7_STAKE,
            places_needed=frozenset(_HOLDERS[0].places + _HOLDERS[2].places),
            fixed_prizes=True,
            comes_back_on_a_line=rules.wild_7_stake == "returned",
        ),
        Wager(
            id="play",
            text="Play",
            kind="raise",
            column="play",
            offered=rules.play_multiples,
            rule=RuleId.PLAY_SIZE,
            may_be_blank=False,
        ),
    )
    return Layout(
        currency=spec.currency,
        deck=deck_with(rules.deck.jokers),
        holders=_HOLDERS,
        first_places=_HOLDERS[0].places,
        wagers=wagers,
        opening=_OPENING,
        choices=(_DISCARD,),
        reported=(Reported("dealer_discard", "card"),),
        columns=_COLUMNS,
        fairness_subjects=_SUBJECTS,
        slow_solve="Wild Five's main game",
        likely_headers=_LIKELY_HEADERS,
        step_minor=step,
        step_setting="stake_step_minor",
        max_payout_minor=None if rules.max_payout == "none" else rules.max_payout_minor,
        cap_settings=("max_payout_minor",),
    )
