"""The behaviours of Wild Five that a scenario shows, and a history cannot."""

from collections.abc import Sequence

from certification.play.scenarios.reference import PlayedMove
from game.families.wild_five.dealer import has_a_choice_of_draws
from game.families.wild_five.engine import WildFiveEngine
from game.families.wild_five.model import QuickReplay, Revealed, Showdown
from specs.families.wild_five.rules import RuleId


def also_applied(moves: Sequence[PlayedMove]) -> set[str]:
    """Those of one round that the engine's `rules_applied` leaves out."""
    applied = {"deal.order", "deal.face_down"}
    engine = moves[0].before.engine
    assert isinstance(engine, WildFiveEngine)
    if isinstance(moves[0].asked, QuickReplay):
        applied.add(RuleId.QUICK_REPLAY)
    events = {type(event): event for event in moves[-1].step.events}
    revealed = events.get(Revealed)
    if Showdown in events and isinstance(revealed, Revealed):
        chose = has_a_choice_of_draws(engine.rules, revealed.dealer_cards)
        applied |= {"dealer.draw_choice"} if chose else set()
    return applied
