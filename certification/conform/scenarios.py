"""A spec's written and generated scenarios, on a supplier's game."""

from collections import defaultdict
from collections.abc import Sequence

from certification.conform.causes import PartFindings
from certification.conform.reference_game import FAULTS, ReferenceGame
from certification.conform.scenario_file import SavedScenario
from certification.conform.supplier_game import SupplierGame
from certification.conform.trial import BALANCES, tried
from certification.core.interface.driver import Facts
from certification.core.wording import counted, listed
from certification.play.scenarios.generated import offered_to
from certification.play.scenarios.judge import broken_expectations, written_values
from specs.model import Scenario, ScenarioStep, Spec
from specs.settings import values_of


def play_scenarios(
    game: SupplierGame, outcome: PartFindings, scenarios: Sequence[Scenario]
) -> None:
    differences = defaultdict(list)
    unable, other_values, unsound = defaultdict(list), list[str](), list[str]()
    unsteady = []
    try:
        for scenario in scenarios:
            spec = offered_to(game.spec, scenario)
            if not _applies(spec, scenario):
                is_for_this_spec = written_values(spec, scenario).items() <= values_of(spec).items()
                (unsound if is_for_this_spec else other_values).append(scenario.id)
                continue
            offered = game.playing(spec)
            steps = as_playable(offered, scenario.steps)
            needs = _needs(steps) | ({"currency"} if spec.currency != game.spec.currency else set())
            if lacking := sorted(needs.difference(game.can)):
                unable[listed(lacking)].append(scenario.id)
                continue
            saved = scenario if isinstance(scenario, SavedScenario) else None
            restarts, recurs = bool(saved and saved.restarts), not saved or saved.recurs
            if restarts:
                game.restart()
            # No change of the rules explains a fault that comes and goes.
            difference = tried(offered, steps, scenario.id if recurs and not restarts else "")
            outcome.tried += 1
            if difference and (restarts or not recurs):
                cause = f"The game departs from the spec in {scenario.id}"
                outcome.add(cause, difference, [difference], restarts, recurs)
            elif difference:
                differences[spec.currency.code].append((scenario.id, difference))
            elif not recurs:
                unsteady.append(scenario.id)
    finally:
        for in_one_currency in differences.values():
            outcome.add_by_kind("in", in_one_currency)

    message = (
        f"The game agrees with the spec in {counted(outcome.tried, 'scenario')}, with each refusal"
        " and the balance after each move."
    )
    if other_values:
        message += f" {len(other_values)} more are for other limits, pays or readings."
    if unsteady:
        message = (
            f"The game agrees with the spec in {listed(unsteady, 4)}, but the fault that was seen"
            " there was never made to recur, so this does not show that it is mended."
        )
        outcome.doubts(message, "Have the supplier find its cause, and repeat the whole run.")
    else:
        outcome.passes(message)
    for abilities, names in unable.items():
        need = f"{counted(len(names), 'scenario')} cannot be played without {abilities}"
        outcome.leaves_out(f"{need}, which the adapter lacks: {listed(names, 4)}.", "unplayed")
    if unsound:
        message = f"The spec itself does not give what is expected in {listed(unsound, 4)}."
        remedy = "Correct the spec or the scenario. `cardcert spec check` says where they differ."
        outcome.doubts(message, remedy)


def as_playable(game: SupplierGame, steps: Sequence[ScenarioStep]) -> Sequence[ScenarioStep]:
    return steps if "given" in game.can else _without_given(game.spec, steps)


def _applies(spec: Spec, scenario: Scenario) -> bool:
    """One that was written for other values still applies if none of them matters to it."""
    values = values_of(spec)
    if any(values.get(name) != value for name, value in scenario.under.items()):
        return False
    return not any(broken_expectations(scenario.steps, _shown(spec, scenario.steps)))


def _shown(spec: Spec, steps: Sequence[ScenarioStep]) -> list[Facts]:
    return list(map(ReferenceGame(spec).answer, steps))


def _without_given(spec: Spec, steps: Sequence[ScenarioStep]) -> Sequence[ScenarioStep]:
    """`given` is left out where it only supplies money, and the opening balance is enough."""

    def play_of(some: Sequence[ScenarioStep]) -> list[Facts]:
        return [{x: facts[x] for x in facts if x not in BALANCES} for facts in _shown(spec, some)]

    if any(step.get("given", {}).keys() - {"real_minor"} for step in steps):
        return steps
    bare = [{key: step[key] for key in step if key != "given"} for step in steps]
    return bare if play_of(bare) == play_of(steps) else steps


def _needs(steps: Sequence[ScenarioStep]) -> set[str]:
    needs = {key for step in steps for key in ("stack", "given") if step.get(key)}
    return needs | {step["move"] for step in steps if step["move"] in FAULTS}
