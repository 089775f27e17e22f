"""The columns of a file of totals, and the headers that stand for them."""

import json

from certification.ingest.currency_names import unit_of
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Samples, Wanted
from certification.ingest.tables import plain_name

AMOUNTS = ("staked", "paid", "revenue")
"""The revenue is the stakes less what was paid, and stands in for that or is held to it."""
FIGURES = ("rounds", *AMOUNTS)
LABELS = ("period", "game", "currency", "wager", "stake", "hands", "coins", "site")
COLUMNS = (*LABELS, *FIGURES)

_PARTS_OF_A_BUSINESS = (
    *("brand", "casino", "channel", "country", "device", "jurisdiction", "market", "operator"),
    *("platform", "region", "siteid", "sitename", "state", "table", "venue"),
)
"""Like `site`, each of these headers says that rows of one period are of different rounds."""

_USUAL_HEADERS = {
    "period": "month date week day quarter",
    "rounds": "games roundsplayed gamesplayed gamerounds plays roundcount totalrounds",
    "staked": "turnover bets stakes totalstaked totalstakes totalbet totalbets wagered coinin",
    "paid": "totalpaid wins winnings won paidout payout payouts totalpayout coinout",
    "revenue": "ggr ggy grossgamingrevenue grossgamingyield grossrevenue grosswin housewin",
    "game": "gamename",
    "currency": "ccy currencycode",
    "wager": "bettype wagertype",
}
"""They only go into a starter mapping, to be confirmed."""


def wanted_columns(mapping: Mapping) -> Wanted:
    given = {name: header for name, header in mapping.columns.items() if name in COLUMNS}
    returned = "revenue" if "revenue" in given and "paid" not in given else "paid"
    by_header = {name: name for name in COLUMNS if name not in given}
    if returned == "revenue":
        del by_header["paid"]
    by_header |= {name: f"site {name}" for name in _PARTS_OF_A_BUSINESS}
    by_header |= {plain_name(header): name for name, header in given.items()}
    required = [
        x
        for x in dict.fromkeys(("period", "staked", returned, *given))
        if x not in mapping.constants
    ]

    def column_of(header: str) -> str | None:
        return by_header.get(plain_name(header)) or by_header.get(_bare(header))

    def advice(samples: Samples) -> str:
        found = set(map(column_of, samples))
        named = {x: y for x, y in given.items() if x in found}
        for column in (x for x in COLUMNS if x not in found):
            usual = _USUAL_HEADERS.get(column, "").split()
            if likely := [x for x in samples if _bare(x) in usual] or ["?"] * (column in required):
                named[column] = likely[0]
        if "revenue" in (*named, *found) and named.get("paid") == "?":
            del named["paid"]
        elif "revenue" not in given:
            named.pop("revenue", None)
        starter = json.dumps({"columns": named}, indent=2, ensure_ascii=False)
        return f"{mapping.asking_for('columns')}. Confirm or fill in each of these:\n{starter}"

    return Wanted(
        column_of,
        required,
        advice,
        paths=given,
        list_path=mapping.rows,
        list_advice=f"{mapping.asking_for('rows')}, to say which list has the totals.",
        leave_out=mapping.leave_out,
        sheet_advice=f"{mapping.asking_for('leave_out')}, to name a sheet that holds none.",
        amounts=AMOUNTS,
        instead={} if "paid" in given else {"paid": "revenue"},
        seeks_a_currency="currency" not in (*given, *mapping.constants),
    )


def _bare(header: str) -> str:
    return plain_name(unit_of(header)[0])
