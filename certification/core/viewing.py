"""A round's moves and events as a `RoundView`, whichever the family, and the rules it cites."""

from collections.abc import Iterable

from certification.core.family import layout_of, show_step
from certification.core.interface.layout import Layout
from certification.core.interface.round_view import RoundView, StepView
from certification.core.results.logs import RecalledStep
from game.money import Staked
from game.round import Move, Step
from specs.links import rule_wordings
from specs.model import Spec


def view_of(spec: Spec, steps: Iterable[Step] = (), layout: Layout | None = None) -> RoundView:
    """A caller with many rounds saves time by giving the spec's layout."""
    view = RoundView(spec, layout or layout_of(spec))
    for step in steps:
        add_step(view, step)
    return view


def add_step(view: RoundView, step: Step) -> StepView:
    """A move is called by its tag, unless the family has better words for it."""
    view.steps.append(StepView(str(step.move.__struct_config__.tag)))
    if stakes := [event.amount_minor for event in step.events if isinstance(event, Staked)]:
        view.step.facts["staked_minor"] = sum(stakes)
    show_step(view, step)
    return view.step


def move_in_words(spec: Spec, earlier: Iterable[Step], move: Move) -> str:
    return view_of(spec, [*earlier, Step(move, ())]).step.choice


def cited_rules(spec: Spec, steps: list[RecalledStep]) -> dict[str, str]:
    """The wording of each. A rule that the spec does not hold is no longer cited."""
    wording = rule_wordings(spec)
    cited = set()
    for step in steps:
        for amount in step.amounts:
            if amount.rule in wording:
                cited.add(amount.rule)
            else:
                amount.rule = ""
    return {rule: text for rule, text in wording.items() if rule in cited}
