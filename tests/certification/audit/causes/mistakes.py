"""Games that differ from a bundled one in one thing, made by editing the spec's JSON.

Nothing here uses the lists of changes that the search tries, so it may plant what those lack.
"""

import random
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from specs.errors import InvalidSpecError
from specs.loader import spec_from_document
from specs.model import Reading, Spec
from specs.pays import as_figure, exact_pay
from specs.settings import show_value
from tests.support import spec

RANKS = "23456789TJQKA"


class Mistake(NamedTuple):
    kind: str
    game: Spec
    setting: str
    """As an explanation should give it."""
    wager: str = ""
    """The id of the one that it is to, if it is to one."""


def a_mistake(name: str, chance: random.Random) -> Mistake:
    while True:
        document = spec(name).document() | {"scenarios": [], "scenario_limits": {}}
        makers = [_pay, _pay, _reading, _line_ranks, _wild_cards, _cap, _kickers]
        if document["family"] == "table":
            makers += [_payoff, _payoff, _terms, _qualifier, _ace_low, _order]
        if document["family"] == "wild_five":
            makers += [_dealer]
        maker = chance.choice(makers)
        if made := maker(document, chance):
            with suppress(InvalidSpecError):
                setting, wager = made
                # Only play is asked of it, so its rules and scenarios need not be brought in line.
                game = msgspec.convert(document, Spec)
                if maker in (_order, _payoff):
                    spec_from_document(document | {"scenarios": _scenarios(name)}, name)
                if maker is _kickers:
                    value = setting.partition("=")[2]
                    reading = Reading(value=value, options={}, basis="assumed", rule="")
                    game = replace(game, readings=game.readings | {"kickers": reading})
                return Mistake(maker.__name__[1:], game, setting, wager)


def _scenarios(name):
    return spec(name).document()["scenarios"]


def _owner(document, table):
    if document["family"] != "table":
        return table
    paid = [x["id"] for x in document["game"]["wagers"] if f"'table': '{table}'" in str(x)]
    return paid[0] if len(paid) == 1 else ""


def _pay(document, chance):
    table = chance.choice(list(document["pay_tables"]))
    # The lines at the foot of a table are those that a short history reaches.
    line = chance.choice(document["pay_tables"][table][-5:])
    if isinstance(line["pay"], list) or line["pay"] == "jackpot":
        return None
    pay = exact_pay(line["pay"])
    other = chance.choice([int(pay) - 1, int(pay) + 1, 2 * int(pay), int(pay) // 2, int(pay) + 3])
    if other == pay:
        return None
    line["pay"] = other
    return f"{table}.{line['id']}={show_value(as_figure(other))}", _owner(document, table)


def _reading(document, chance):
    if not document["readings"]:
        return None
    name, reading = chance.choice(list(document["readings"].items()))
    if not (others := [x for x in reading["options"] if x != reading["value"]]):
        return None
    reading["value"] = chance.choice(others)
    return f"{name}={reading['value']}", "wild_7" * (name == "wild_7_stake")


def _line_ranks(document, chance):
    tables = document["pay_tables"].items()
    lines = [
        (x, line) for x, table in tables for line in table if line["when"].get("ranks", ())[1:]
    ]
    if not lines:
        return None
    table, line = chance.choice(lines[-2:])
    ranks = line["when"]["ranks"]
    lowest = min(map(RANKS.index, ranks))
    if lowest and chance.random() < 0.5:
        ranks.append(RANKS[lowest - 1])
    else:
        ranks.remove(RANKS[lowest])
    return f"{table}.{line['id']}.ranks={', '.join(ranks).lower()}", _owner(document, table)


def _wild_cards(document, chance):
    return document["deck"].pop("wild_rank", None) and ("deck.wild_rank=none", "")


def _cap(document, chance):
    if document["family"] == "video_poker":
        return None
    cap_minor = chance.choice([50_000, 100_000, 250_000])
    name, common = "max_payout_minor", {"basis": "assumed", "rule": "payout.maximum"}
    if name not in document["limits"]:
        way = chance.choice(["per_round", "per_wager"])
        document["readings"]["max_payout"] = {"value": way, "options": {way: ""}} | common
        name += f".{way}"
    document["limits"]["max_payout_minor"] = {"value": cap_minor} | common
    return f"{name}={cap_minor}", ""


def _kickers(document, chance):
    if "dealer" in document or "'dealer'" in str(document.get("game", {}).get("deal")):
        return f"kickers={chance.choice(['ignored', 'highest_card', 'lowest_first'])}", ""
    return None


def _payoff(document, chance):
    wager = chance.choice(document["game"]["wagers"])
    if not (ways := wager.get("showdown")):
        return None
    key, action = chance.choice(list(ways)), chance.choice(["win", "push", "lose"])
    if ways[key] == action:
        return None
    ways[key] = action
    return f"{wager['id']}.showdown.{key}={action}", wager["id"]


def _terms(document, chance):
    wager = chance.choice(document["game"]["wagers"])
    if wager["stake"] != "side":
        return None
    if chance.random() < 0.5:
        wager["stake_returned"] = not wager.get("stake_returned", True)
        return f"{wager['id']}.stake_returned={str(wager['stake_returned']).lower()}", wager["id"]
    wager["on_fold"] = "lose" if wager.get("on_fold") == "stands" else "stands"
    return f"{wager['id']}.on_fold={wager['on_fold']}", wager["id"]


def _qualifier(document, chance):
    if not (needs := document["game"].get("dealer_qualifies_with")):
        return None
    category = chance.choice(["high_card", "pair"])
    rank = chance.choice("JQKA" if category == "high_card" else "3456")
    if (other := {"category": category, "at_least": [rank]}) == needs:
        return None
    document["game"]["dealer_qualifies_with"] = other
    return f"dealer_qualifies_with={category}:{rank}", ""


def _ace_low(document, chance):
    name, way = document["game"]["ranking"], chance.choice(["never", "never", "highest"])
    document["game"]["rankings"][name]["ace_low_straight"] = way
    return f"rankings.{name}.ace_low_straight={way}", ""


def _order(document, chance):
    name = document["game"]["ranking"]
    order = document["game"]["rankings"][name]["order"]
    at = len(order) - chance.randint(3, 6)
    order[at], order[at + 1] = order[at + 1], order[at]
    return f"rankings.{name}.order={', '.join(order)}", ""


def _dealer(document, chance):
    dealer = document["dealer"]
    if chance.random() < 0.4:
        dealer["qualifies_with"] = chance.choice(["high_card", "two_pair"])
        return f"dealer.qualifies_with={dealer['qualifies_with']}", ""
    step = dealer["way"].pop(chance.randrange(1, len(dealer["way"])))
    return f"{step['rule']}.step=none", ""
