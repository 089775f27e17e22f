"""A PAR sheet's JSON as tables."""

from collections.abc import Iterator

from certification.report.table import Cell, Number, Table
from certification.wording import counted, listed, wager_name
from specs.json_text import Json

_PAY_HEADERS = {
    "base": "Pays for 1",
    "double": "Pays for 1",
    "wild_7": "Prize",
    "main": "Bonus to 1",
}


def par_tables(sheet: Json, currency: str) -> Iterator[Table]:
    for wager, figures in sheet["wagers"].items():
        yield _summary(wager, figures, currency)
        yield _lines(wager, figures)
        if len(figures.get("hand_counts", ())) > 1:
            yield _hand_counts(figures["hand_counts"])
        if "outcomes" in figures:
            yield _outcomes(figures["outcomes"])
    if "top_stakes" in sheet:
        yield _top_stakes(sheet["top_stakes"], currency)
    if sheet["declared"]:
        yield _declared(sheet["declared"])
    if sheet["readings"]:
        yield readings_worth(sheet["readings"])


def _percent(value: float, decimals: int = 4) -> Number:
    return Number(value, decimals, "percent")


def _summary(wager: str, figures: Json, currency: str) -> Table:
    rows: list[tuple[str, Cell]] = [("Return to player", _percent(figures["rtp"], 8))]
    if wager == "main":
        rows += [
            ("Expected value, in antes", Number(figures["ev_per_ante"], 9)),
            ("House edge on the opening Ante and Bonus", _percent(figures["house_edge"])),
            ("Mean antes wagered", Number(figures["antes_wagered"], 6)),
            ("Variance of the net result, in antes", Number(figures["variance"], 6)),
            ("Rounds with a net win", _percent(figures["hit_rate"])),
            ("The player folds", _percent(figures["fold_rate"])),
            *((f"The player bets {x}x", _percent(y)) for x, y in figures["play_rates"].items()),
            ("The player bets without discarding", _percent(figures["stand_rate"])),
            ("The dealer qualifies", _percent(figures["dealer_qualifies"])),
        ]
    else:
        rows += [
            ("Variance", Number(figures["variance"], 6)),
            ("Hit rate", _percent(figures["hit_rate"])),
        ]
    if "rtp_under_cap" in figures:
        rows.insert(
            1,
            (
                "At most, as the cap cuts a prize at any stakes",
                _percent(figures["rtp_under_cap"], 8),
            ),
        )
    if jackpot := figures.get("jackpot"):
        cycle, break_even = jackpot["cycle_rounds"], jackpot["break_even_meter_minor"]
        rows += [
            ("Return with contributions added", _percent(jackpot["rtp_with_contributions"])),
            (f"Jackpot floor, {currency}", Number(jackpot["floor_minor"] / 100, 2)),
            (
                f"Break-even meter, {currency}",
                "none" if break_even is None else Number(break_even / 100, 2),
            ),
            ("Mean rounds between jackpots", Number(cycle) if cycle else "never"),
        ]
    notes = []
    if wager == "base":
        floor = ", with the jackpot at its floor" if jackpot else ""
        notes.append(
            f"Optimal play of {counted(figures['hands'], 'hand')} at the top price{floor}."
        )
    elif wager != "double":
        notes.append(f"{'Optimal play, before' if wager == 'main' else 'Before'} any cap.")
    if figures["assumed"]:
        notes.append(f"Rests on assumed values: {listed(figures['assumed'])}.")
    return Table(wager_name(wager), ("Figure", "Value"), rows, " ".join(notes))


def _lines(wager: str, figures: Json) -> Table:
    rows: list[list[Cell]] = [
        [
            line,
            Number(each["pay"]) if isinstance(each["pay"], int) else each["pay"] or "",
            Number(each["combinations"]),
            Number(each["probability"], 9),
            _percent(each["rtp"]),
            _percent(each["share"], 2),
        ]
        for line, each in figures["lines"].items()
    ]
    total: list[Cell] = [
        Number(figures["combinations"]),
        Number(1, 9),
        _percent(figures["rtp"]),
        "",
    ]
    pay = _PAY_HEADERS.get(wager, "Pays to 1")
    headers = ("Line", pay, "Combinations", "Probability", "Return", "Share")
    return Table(f"{wager_name(wager)}, by line", headers, [*rows, ["Total", "", *total]])


def _hand_counts(counts: list[Json]) -> Table:
    rows = [
        [
            Number(each["hands"]),
            _percent(each["rtp"], 6),
            *(Number(each[key], 4) for key in ("variance", "covariance", "round_variance")),
        ]
        for each in counts
    ]
    headers = ("Hands", "Return", "Variance per hand", "Covariance", "Variance of a round")
    note = "The holds are optimal for each number of hands. Variances are in prices squared."
    return Table("The base game, by number of hands", headers, rows, note)


def _outcomes(outcomes: list[Json]) -> Table:
    rows: list[list[Cell]] = [
        [
            each["line"],
            Number(each["play_multiple"]),
            {True: "yes", False: "no", None: ""}[each["dealer_qualifies"]],
            Number(each["net_antes"]),
            Number(each["combinations"]),
            Number(each["probability"], 9),
        ]
        for each in outcomes
    ]
    headers = ("Outcome", "Play", "Qualifies", "Net", "Combinations", "Probability")
    return Table("The main game, by outcome", headers, rows, "Play and net are in antes.")


def _top_stakes(costs: Json, currency: str) -> Table:
    rows: list[list[Cell]] = [
        [
            wager_name(wager),
            Number(each["staked_minor"] / 100, 2),
            *(Number(cut / 100, 4) for cut in each["cut_minor"]),
            *map(_percent, each["rtp"]),
        ]
        for wager, each in costs.items()
    ]
    headers = ("Wager", "Staked", "Least cut", "Most cut", "Least return", "Most return")
    note = (
        f"Means for one round, in {currency}, with every wager at its maximum and the same play."
        " Equal bounds are exact."
    )
    return Table("What the maximum payout costs", headers, rows, note)


def _declared(declared: list[Json]) -> Table:
    rows = [
        [
            ": ".join(filter(None, [wager_name(each["wager"]), each["basis"]])),
            f"{each['declared_percent']}%",
            f"{each['computed_percent']}%",
            "yes" if each["agrees"] else "no",
        ]
        for each in declared
    ]
    headers = ("Wager", "Declared", "Computed, at that precision", "Agrees")
    return Table("Declared returns", headers, rows)


def readings_worth(readings: list[Json]) -> Table:
    in_force = {each["reading"]: each["rtp"] for each in readings if each["in_force"]}
    rows = []
    for each in readings:
        rtp, base = each["rtp"], in_force[each["reading"]]
        figures: list[Cell] = ["not solved", ""]
        if rtp is not None:
            figures = [_percent(rtp), "in force" if each["in_force"] else _percent(rtp - base)]
        rows.append([each["reading"], each["value"], wager_name(each["measure"]), *figures])
    unsolved = any(each["rtp"] is None for each in readings)
    note = (
        "Those not solved need the main game solved for them: see --all-readings."
        if unsolved
        else ""
    )
    headers = ("Reading", "Value", "Bears on", "Return", "Change")
    return Table("What each reading is worth", headers, rows, note)
