"""How video poker's own figures are laid out in a PAR sheet."""

from collections import defaultdict
from collections.abc import Iterator

from certification.core.results.par import WagerFigures
from certification.core.wording import counted
from certification.families.video_poker.figures import (
    WORST_BET,
    BaseGameFigures,
    ConfigurationFigures,
    HandCountFigures,
    JackpotFigures,
    VideoPokerSheet,
)
from certification.report.par_tables import (
    Curve,
    ParFormat,
    Row,
    WagerSection,
    as_percent,
    spread_rows,
)
from certification.report.table import Cell, Number, Table, in_units
from specs.model import Currency
from specs.settings import show_counts

_PAY_HEADER = "Pays for 1"


def _section(wager: str, figures: WagerFigures, currency: Currency) -> WagerSection:
    rows = spread_rows(figures)
    if not isinstance(figures, BaseGameFigures):
        return WagerSection(rows, pay_header=_PAY_HEADER)
    if figures.jackpot:
        rows += _jackpot_rows(figures.jackpot, currency)
    tables, curves = list(_base_game_tables(figures)), list(_curves(figures))
    return WagerSection(rows, _basis(figures), _PAY_HEADER, tables=tables, curves=curves)


PAR_FORMAT = ParFormat(
    figures_type=lambda wager: BaseGameFigures if wager == "base" else WagerFigures,
    section=_section,
    measure_names={WORST_BET: "The worst bet"},
    sheet_type=VideoPokerSheet,
)


def _basis(figures: BaseGameFigures) -> str:
    floor = ", with the jackpot at its floor" if figures.jackpot else ""
    coins = f" of {counted(figures.coins, 'coin')}" if figures.coins else ""
    return f"Optimal play of {counted(figures.hands, 'hand')}{coins} at the top price{floor}."


def _base_game_tables(figures: BaseGameFigures) -> Iterator[Table]:
    if figures.coins:
        yield _by_configuration(figures.configurations)
    yield from _by_price(figures.configurations)
    if len(figures.hand_counts) > 1:
        yield _by_hand_count(figures.hand_counts)


def _curves(figures: BaseGameFigures) -> Iterator[Curve]:
    returns = {each.hands: each.rtp for each in figures.hand_counts}
    if len(set(returns.values())) > 1:
        yield Curve("The return by number of hands", "Hands", returns)


def _by_hand_count(hand_counts: list[HandCountFigures]) -> Table:
    rows = [
        [
            Number(each.hands),
            as_percent(each.rtp, 6),
            Number(each.variance, 4),
            Number(each.covariance, 4),
            Number(each.round_variance, 4),
        ]
        for each in hand_counts
    ]
    headers = ("Hands", "Return", "Variance per hand", "Covariance", "Variance of a round")
    note = (
        "The holds are optimal for each number of hands. Variances are in a hand's stake squared."
    )
    return Table("The base game, by number of hands", headers, rows, note)


def _by_configuration(configurations: list[ConfigurationFigures]) -> Table:
    """Numbers of hands that return the same share a row."""
    alike: dict[tuple[int, float], list[int]] = defaultdict(list)
    for each in configurations:
        alike[each.coins, each.rtp].append(each.hands)
    rows: list[list[Cell]] = [
        [show_counts(hands), Number(coins), as_percent(rtp, 6)]
        for (coins, rtp), hands in alike.items()
    ]
    note = "At the top price, with the holds that are optimal for each bet."
    return Table("The base game, by hands and coins", ("Hands", "Coins", "Return"), rows, note)


def _by_price(configurations: list[ConfigurationFigures]) -> Iterator[Table]:
    alike: dict[tuple[str, str, int, float], list[int]] = defaultdict(list)
    for each in configurations:
        for other in each.other_prices:
            alike[other.currency, other.price, each.coins, other.rtp].append(each.hands)
    rows: list[list[Cell]] = [
        [currency, price, show_counts(hands), Number(coins), as_percent(rtp, 6)]
        for (currency, price, coins, rtp), hands in alike.items()
    ]
    if rows:
        headers = ("Currency", "Price", "Hands", "Coins", "Return")
        note = "Rounding, or a currency's own jackpot, sets these apart from the top price."
        yield Table("The base game, at other prices", headers, rows, note)


def _jackpot_rows(jackpot: JackpotFigures, currency: Currency) -> list[Row]:
    break_even, cycle = jackpot.break_even_meter_minor, jackpot.cycle_rounds
    return [
        ("Return with contributions added", as_percent(jackpot.rtp_with_contributions)),
        (f"Jackpot floor, {currency.code}", in_units(jackpot.floor_minor, currency)),
        (
            f"Break-even meter, {currency.code}",
            "none" if break_even is None else in_units(break_even, currency),
        ),
        ("Mean rounds between jackpots", Number(cycle) if cycle else "never"),
    ]
