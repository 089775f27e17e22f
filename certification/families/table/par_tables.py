"""How a table game's own figures are laid out in a PAR sheet."""

from certification.core.results.par import WagerFigures
from certification.core.vocabulary import sentence_case, spaced
from certification.core.wording import wager_name
from certification.families.table.figures import (
    TOP_STAKES,
    WORST_STAKE,
    DecisionFigures,
    StrategyRule,
    TableFigures,
    TableMainFigures,
)
from certification.report.par_tables import ParFormat, Row, WagerSection, as_percent, spread_rows
from certification.report.table import Cell, Number, Table
from specs.families.table.rules import MAIN
from specs.model import Currency

_BASIS = "Before any rounding or cap, and with any fixed prize set against the least stake."
_MAIN_LINES_NOTE = (
    "A round counts under the first pay line that one of its wagers hits, or else under its"
    " result. Return is all that those rounds bring back, stakes included."
)


def _section(wager: str, figures: WagerFigures, currency: Currency) -> WagerSection:
    assert isinstance(figures, TableFigures)
    worst_stake: list[Row] = []
    if figures.lowest_rtp != figures.rtp:
        label = f"Return at the worst stake, {currency.format(figures.lowest_at_minor)}"
        worst_stake = [(label, as_percent(figures.lowest_rtp, 8))]
    if not isinstance(figures, TableMainFigures):
        edge = ("House edge", as_percent(figures.house_edge, 10))
        return WagerSection([edge, *spread_rows(figures), *worst_stake], _BASIS, pay_header="Pays")
    return WagerSection(
        summary=_main_rows(figures) + worst_stake,
        basis=f"Optimal play. The return is a share of all that is staked. {_BASIS}",
        pay_header="Pays",
        lines_note=_MAIN_LINES_NOTE,
        tables=[_by_wager(figures), _by_outcome(figures), *map(_strategy, figures.decisions)],
    )


PAR_FORMAT = ParFormat(
    figures_type=lambda wager: TableMainFigures if wager == MAIN else TableFigures,
    section=_section,
    measure_names={TOP_STAKES: "Every wager, at top stakes", WORST_STAKE: "The worst stake"},
    play_at_top_stakes="the play unchanged",
)


def _main_rows(figures: TableMainFigures) -> list[Row]:
    rows: list[Row] = [
        ("Expected value, in antes", Number(figures.ev_per_ante, 12)),
        ("House edge on one ante", as_percent(figures.house_edge, 10)),
        ("Mean antes wagered", Number(figures.antes_wagered, 6)),
        ("Variance of the net result, in antes", Number(figures.variance, 6)),
        ("Standard deviation, in antes", Number(figures.variance**0.5, 6)),
        ("Rounds with a net win", as_percent(figures.hit_rate)),
    ]
    if figures.fold_rate:
        rows.append(("The player folds", as_percent(figures.fold_rate)))
    if figures.dealer_qualifies is not None:
        rows.append(("The dealer qualifies", as_percent(figures.dealer_qualifies)))
    return rows


def _by_wager(figures: TableMainFigures) -> Table:
    rows: list[list[Cell]] = [
        [wager_name(wager), Number(part.antes_staked, 6), Number(part.ev_per_ante, 9)]
        for wager, part in figures.parts.items()
    ]
    note = "Means for one round, in antes."
    return Table("The main game, by wager", ("Wager", "Staked", "Expected value"), rows, note)


def _by_outcome(figures: TableMainFigures) -> Table:
    decimals = 0 if all(each.net_antes.is_integer() for each in figures.outcomes) else 2
    rows: list[list[Cell]] = [
        [
            each.line,
            Number(each.antes_staked),
            Number(each.net_antes, decimals),
            Number(each.combinations),
            Number(each.probability, 9),
        ]
        for each in figures.outcomes
    ]
    headers = ("Outcome", "Staked", "Net", "Combinations", "Probability")
    return Table("The main game, by outcome", headers, rows, "Staked and net are in antes.")


def _strategy(decision: DecisionFigures) -> Table:
    rows: list[list[Cell]] = [
        [
            sentence_case(rule.after),
            sentence_case(rule.hands) + ", made by the board" * rule.on_the_board,
            _play(rule),
            as_percent(rule.probability),
        ]
        for rule in decision.strategy
    ]
    rates = (f"{choice} {rate:.4%}" for choice, rate in decision.rates.items())
    note = f"Of all rounds: {', '.join(rates)}."
    if any(len(rule.play) > 1 for rule in decision.strategy):
        note += " Where a row has shares, the particular cards decide: `cardcert hand` says how."
    first = 0 if len({rule.after for rule in decision.strategy}) > 1 else 1
    headers = ("After", "Hand so far", "Best play", "Of all rounds")[first:]
    return Table(f"Best play: {spaced(decision.id)}", headers, [x[first:] for x in rows], note)


def _play(rule: StrategyRule) -> str:
    if len(rule.play) == 1:
        return sentence_case(next(iter(rule.play)))
    shares = sorted(rule.play.items(), key=lambda each: -each[1])
    # A choice that is ever made must not be shown as never, nor the other as always.
    words = (f"{choice} {min(max(share, 0.0001), 0.9999):.2%}" for choice, share in shares)
    return sentence_case(", ".join(words))
