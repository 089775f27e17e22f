"""How Wild Five's own figures are laid out in a PAR sheet."""

from certification.core.results.par import WagerFigures
from certification.families.wild_five.figures import TOP_STAKES, MainGameFigures, Wild7Figures
from certification.report.par_tables import ParFormat, Row, WagerSection, as_percent, spread_rows
from certification.report.table import Cell, Number, Table
from specs.model import Currency

_FIGURES_TYPES: dict[str, type[WagerFigures]] = {"main": MainGameFigures, "wild_7": Wild7Figures}
_MAIN_LINES_NOTE = (
    "Return counts the stakes that come back. A loss returns a little, because the Ante comes back"
    " when the dealer does not qualify."
)


def _section(wager: str, figures: WagerFigures, currency: Currency) -> WagerSection:
    if isinstance(figures, MainGameFigures):
        return WagerSection(
            summary=_main_rows(figures),
            basis="Optimal play, before any cap.",
            pay_header="Bonus to 1",
            lines_note=_MAIN_LINES_NOTE,
            tables=[_by_outcome(figures)],
        )
    rows = spread_rows(figures)
    if isinstance(figures, Wild7Figures) and figures.rtp_under_cap is not None:
        label = "At most, as the cap cuts a prize at any stakes"
        rows.insert(0, (label, as_percent(figures.rtp_under_cap, 8)))
    return WagerSection(rows, "Before any cap.", "Prize" if wager == "wild_7" else "Pays to 1")


PAR_FORMAT = ParFormat(
    figures_type=lambda wager: _FIGURES_TYPES.get(wager, WagerFigures),
    section=_section,
    measure_names={TOP_STAKES: "The main game and any Wild 5, at top stakes"},
)


def _by_outcome(figures: MainGameFigures) -> Table:
    rows: list[list[Cell]] = [
        [
            each.line,
            Number(each.play_multiple),
            {True: "yes", False: "no", None: ""}[each.dealer_qualifies],
            Number(each.net_antes),
            Number(each.combinations),
            Number(each.probability, 9),
        ]
        for each in figures.outcomes
    ]
    headers = ("Outcome", "Play", "Qualifies", "Net", "Combinations", "Probability")
    return Table("The main game, by outcome", headers, rows, "Play and net are in antes.")


def _main_rows(figures: MainGameFigures) -> list[Row]:
    return [
        ("Expected value, in antes", Number(figures.ev_per_ante, 9)),
        ("House edge on the opening Ante and Bonus", as_percent(figures.house_edge)),
        ("Mean antes wagered", Number(figures.antes_wagered, 6)),
        ("Variance of the net result, in antes", Number(figures.variance, 6)),
        ("Rounds with a net win", as_percent(figures.hit_rate)),
        ("The player folds", as_percent(figures.fold_rate)),
        *((f"The player bets {x}x", as_percent(rate)) for x, rate in figures.play_rates.items()),
        ("The player bets without discarding", as_percent(figures.stand_rate)),
        ("The dealer qualifies", as_percent(figures.dealer_qualifies)),
    ]
