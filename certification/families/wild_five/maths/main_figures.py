"""The solved main game as its part of a PAR sheet."""

from collections import Counter
from collections.abc import Iterator

from certification.analysis.maths.par import line_figures
from certification.analysis.maths.wager import exact
from certification.core.results.par import LineFigures
from certification.families.wild_five.figures import MainGameFigures, MainOutcome
from certification.families.wild_five.maths.main_game import OPENING_ANTES, Case, MainGame
from specs.families.wild_five.rules import OTHER_MAIN_LINES, WildFiveRules, whole_pay


def main_figures(rules: WildFiveRules, game: MainGame, assumed: list[str]) -> MainGameFigures:
    hands = sum(game.hands_playing(multiple) for multiple in (0, *rules.play_multiples))
    wins = sum(case.combinations for case in game.cases if case.net_antes > 0)
    lines = main_lines(rules, game)
    return MainGameFigures(
        rtp=float(game.rtp),
        rtp_exact=exact(game.rtp),
        ev_per_ante=float(game.ev),
        ev_per_ante_exact=exact(game.ev),
        variance=float(game.variance),
        variance_exact=exact(game.variance),
        house_edge=float(-game.ev / OPENING_ANTES),
        antes_wagered=float(game.wagered),
        hit_rate=wins / game.combinations,
        hands_folded=game.hands_playing(0),
        fold_rate=game.hands_playing(0) / hands,
        play_rates={str(x): game.hands_playing(x) / hands for x in rules.play_multiples},
        stand_rate=game.hands_stood / hands,
        dealer_qualifies=float(game.dealer_qualifies),
        combinations=game.combinations,
        lines=lines,
        outcomes=[outcome for line in lines for outcome in _outcomes(rules, game, line)],
        assumed=assumed,
    )


def main_lines(rules: WildFiveRules, game: MainGame) -> dict[str, LineFigures]:
    """The Bonus lines, and then the other ways in which a round can end."""
    pays: dict[str, int | str | None] = {
        line.id: whole_pay(line) for line in rules.pay_tables["bonus"]
    }
    pays |= dict.fromkeys(OTHER_MAIN_LINES)
    counts: Counter[str] = Counter()
    returned_antes: Counter[str] = Counter()
    for case in game.cases:
        line = _line_of(rules, case)
        counts[line] += case.combinations
        returned_antes[line] += case.combinations * (OPENING_ANTES + case.multiple + case.net_antes)
    total = game.combinations
    staked_antes = game.wagered * total
    return {
        line: line_figures(pay, counts[line], total, returned_antes[line] / staked_antes, game.rtp)
        for line, pay in pays.items()
    }


def _outcomes(rules: WildFiveRules, game: MainGame, line: str) -> Iterator[MainOutcome]:
    """The largest Play comes first."""
    counts: Counter[tuple[int, bool | None, int]] = Counter()
    for case in game.cases:
        if _line_of(rules, case) == line:
            qualified = case.ending.qualified if case.ending else None
            counts[case.multiple, qualified, case.net_antes] += case.combinations
    for multiple, qualified, net in sorted(counts, key=lambda x: (-x[0], bool(x[1]), -x[2])):
        count = counts[multiple, qualified, net]
        yield MainOutcome(
            line=line,
            play_multiple=multiple,
            dealer_qualifies=qualified,
            net_antes=net,
            combinations=count,
            probability=count / game.combinations,
        )


def _line_of(rules: WildFiveRules, case: Case) -> str:
    if case.ending is None:
        return "fold"
    if case.ending.result != "win":
        return case.ending.result
    if case.ending.line is None:
        return "other_win"
    return rules.pay_tables["bonus"][case.ending.line].id
