"""Honest histories under headers and spellings such as operators use, made up from a seed.

`python -m tests.certification.ingest.made_up_exports` prints how often the suggested mapping
passes such a history just as it is printed.
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

from certification.audit.history.audit import Options, audit
from certification.core.family import layout_of
from certification.ingest.columns import columns_of
from certification.ingest.mapping import load_mapping
from specs.errors import InputError
from tests.certification.audit.history.support import honest, written
from tests.support import spec

GAMES = (
    *("jacks-or-better", "bonus-poker", "deuces-wild", "wild-five", "three-card-poker"),
    *(
        "let-it-ride",
        "ultimate-texas-holdem",
        "casino-holdem",
        "caribbean-stud",
        "mississippi-stud",
    ),
)
HEADERS = {
    "round_id": "Game No|Round Ref|bet id|Hand #|Game Cycle|Ticket|Spiel-Nr|Coup|Transaction Id",
    "time": "Placed At|Date Time|Settled|ts|Zeit|Game Start",
    "player": "Customer|User Name|Account No|Nickname|Spieler|punter",
    "paid": "Payout|Total Win|credit|Amount Won|Returns|Gewinn|Win Amt|Prize|Cash Out",
    "status": "Round State|Outcome Status|Resolution|State",
    "staked": "Total Bet|Debit|Turnover|Total Wagered",
    "balance_before": "Opening Balance|Bal Before|Start Credit|Old Balance",
    "balance_after": "Closing Balance|Bal After|End Credit|New Balance",
    "price": "Denom|Coin Value|Stake Per Hand|Bet Size|Unit Stake|Einsatz",
    "coins": "Coins Bet|Bet Level|Num Coins|Credits Played",
    "hands": "Lines|No Of Hands|Hand Count",
    "dealt": "Initial Cards|Deal|First Hand|Starting Hand|Cards In|Karten",
    "held": "player hold|Hold Mask|Kept|Holds|Selection",
    "final": "Final Hand|After Draw|Result Cards|Cards Out|Endkarten",
    "win": "Base Win|Line Win",
    "doubles": "Gamble Cards|Double Up Steps|Risk Game",
    "jackpot_meter": "Jackpot|JP Value|Progressive Pool",
    "ante": "Ante Bet|Ante Amt|Main Bet|Initial Wager|Ante Stake",
    "blind": "Blind Bet|Blind Amt",
    "play": "Play Bet|Raise|Call Amount|Play Wager|Decision",
    "call": "Call Bet|Raise|Call Amount|Decision",
    "pair_plus": "PP Bet|Pair+|PairPlus Stake|Pairs Plus",
    "six_card_bonus": "6 Card Bonus|Six Card Bet|6CB",
    "trips": "Trips Bet|Side Bet|Trips Stake",
    "aa_bonus": "AA Bet|Side Bet|Bonus Stake",
    "bet_1": "First Bet|Spot 1|Circle 1",
    "bet_2": "Second Bet|Spot 2|Circle 2",
    "bet_3": "Third Bet|Spot 3|Base Bet",
    "third_street": "3rd Street|Third St Bet|Street 3",
    "fourth_street": "4th Street|Fourth St Bet|Street 4",
    "fifth_street": "5th Street|Fifth St Bet|Street 5",
    "wild_5": "Wild 5 Bet|W5|Wild Five",
    "wild_7": "Wild 7 Bet|W7|Wild Seven",
    "player_cards": "Player Hand|Hole Cards|Seat Cards|P Cards|Hand",
    "dealer_cards": "Dealer Hand|Banker|House Cards|D Cards|Dealer",
    "community": "Board|Table Cards|Shared Cards|Flop Turn River",
    "discard": "Player Discard|Swapped|Thrown Card",
    "dealer_discard": "Dealer Swap|House Discard",
}
STYLES = (
    str,
    str.upper,
    lambda header: header.lower().replace(" ", "_"),
    lambda header: header[0].lower() + header.title().replace(" ", "")[1:],
)
UNRELATED = {
    "Game": lambda at: "Poker Deluxe",
    "Game Id": lambda at: "4021",
    "Session": lambda at: f"S-{at // 9 + 500}",
    "Channel": lambda at: ("mobile", "desktop")[at % 3 == 0],
    "Brand Id": lambda at: "2",
    "IP Country": lambda at: ("GB", "MT", "DE")[at % 3],
    "Duration Ms": lambda at: str(2_000 + at * 7_919 % 9_000),
    "Loyalty Points": lambda at: f"{at * 37 % 100 / 100:.2f}",
}


def made_up(seed):
    """A game, and some of its rounds."""
    chance = random.Random(seed)
    name = chance.choice(GAMES)
    start = chance.randrange(100)
    rows = honest(name, 140)[start : start + 30]
    for change in (_with_books, _with_choices_in_words, _in_minor_units, _with_other_statuses):
        if chance.random() < 0.3:
            change(rows, spec(name))
    _with_other_spellings(rows, chance)
    unrelated = chance.sample(sorted(UNRELATED), chance.randrange(5))
    style, columns = chance.choice(STYLES), list(rows[0])
    headers = {x: chance.choice(HEADERS.get(x, x).split("|")) for x in columns}
    for column in unrelated:
        columns.insert(chance.randrange(len(columns) + 1), column)
    for at, row in enumerate(rows):
        row |= {column: UNRELATED[column](at) for column in unrelated}
    return name, [{style(headers.get(x, x)): row[x] for x in columns} for row in rows]


def _with_books(rows, game):
    layout, balance = layout_of(game), Decimal(50_000)
    for row in rows:
        stakes = {x: Decimal(row.get(x) or x == "coins") for x in layout.stake_columns}
        staked = sum(layout.stakes_by_wager(stakes).values())
        row |= {"staked": str(staked), "balance_before": str(balance)}
        balance += Decimal(row["paid"]) - staked
        row["balance_after"] = str(balance)


def _with_choices_in_words(rows, game):
    layout = layout_of(game)
    for wager in layout.wagers:
        if wager.kind == "raise" or wager.can_be_taken_back:
            for row in rows:
                times = Decimal(row[wager.column] or 0) / Decimal(row[layout.ante.column])
                words = ("pull", "ride") if wager.can_be_taken_back else ("fold", "raise")
                is_plain = len(wager.offered) < 2 or not times
                row[wager.column] = words[bool(times)] if is_plain else f"raise {times}x"


def _in_minor_units(rows, game):
    for row in rows:
        for column in columns_of(game).amounts:
            if re.fullmatch(r"[0-9.]+", row.get(column, "")):
                row[column] = str(int(Decimal(row[column]) * 100))


def _with_other_statuses(rows, game):
    for row in rows:
        row["status"] = "ROLLED_BACK" if row["status"] == "void" else "CLOSED"


def _with_other_spellings(rows, chance):
    holds = chance.choice([None, "H-", "10", "places"])
    first_id, respelt = chance.choice([1, 7_001, 88_410_233]), chance.choice([str, str.upper])
    for at, row in enumerate(rows):
        row["round_id"] = str(first_id + at)
        if holds and "held" in row:
            are_held = [card in row["held"] for card in row["dealt"].split()]
            row["held"] = "".join(holds[not is_held] for is_held in are_held)
            if holds == "places":
                row["held"] = ",".join(str(x) for x, is_held in enumerate(are_held, 1) if is_held)
        for column in ("dealt", "final", "player_cards", "dealer_cards", "community"):
            if column in row:
                row[column] = respelt(row[column])


def with_its_suggested_mapping(seed, folder):
    """The verdict, or `to fill in` or `refused`."""
    name, rows = made_up(seed)
    history, mapping = Path(written(rows, folder / "history.csv")), folder / "map.json"
    try:
        return audit(spec(name), [history], Options(solve=False)).summary.verdict
    except InputError as error:
        mapping.write_text(json.dumps(json.loads(str(error)[str(error).index("\n{") :])))
    if '"?"' in mapping.read_text():
        return "to fill in"
    try:
        options = Options(load_mapping(mapping, [spec(name)]), solve=False)
        return audit(spec(name), [history], options).summary.verdict
    except InputError:
        return "refused"


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (0, 300))
    with tempfile.TemporaryDirectory() as scratch:
        found = Counter(with_its_suggested_mapping(x, Path(scratch)) for x in range(first, last))
    sys.stdout.write(f"{dict(found)}\n")
