"""A casino's day at one meter, event by event and without cards, and an export of part of it.

It knows nothing of how the audit reasons. The meter is kept in hundredths of a penny.
"""

import math
import random
from dataclasses import dataclass

import numpy as np

from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED
from tests.certification.audit.jackpot.export import Export

FLOOR, TOP_PRICE = 400_000, 500
PRICES = (10, 10, 10, 25, 25, 50, 100, 200, 500)
HANDS = (1, 1, 1, 3, 5, 10, 21)


@dataclass(frozen=True)
class Casino:
    rounds: int = 600
    """In the export."""
    seats: int = 5
    seconds: float = 6
    """From a deal to its draw, on average."""
    pause: float = 6
    """Between a player's rounds, on average."""
    spread: float = 0.6
    """Of the logarithms of those times."""
    stakes: str = "by player"
    crowd: str = "steady"
    tabs: int = 1
    """How many rounds a player plays at once."""
    abandoned: float = 0
    """The share of rounds that are left open for about an hour."""
    stalls: bool = False
    """Whether the server sometimes holds every draw for a minute."""
    slows: float = 1
    """How many times as long rounds take in the second half of the day."""
    voids: float = 0.005
    void_seconds: float = 1
    awards: float = 0
    read_at: str = "draw"
    listed_at: str = "deal"
    numbered: bool = True
    tick: float | None = 1
    """Of the clock, in seconds, if there is one."""
    skew: float = 0
    """Between the clocks of three servers, in seconds."""
    names_players: bool = True
    unreadable: float = 0


@dataclass(frozen=True)
class Fault:
    kept: int = 0
    """Pence that are taken from the meter once."""
    at: float = 0.5
    """How far through the export."""
    rate: int = 100
    to_floor: bool = False
    floor: int = FLOOR


HONEST = Fault()


@dataclass
class Round:
    player: int
    price: int
    stake: int
    times: dict
    void: bool
    wins: bool
    reading: int = 0
    award: int = 0


def any_casino(seed):
    """Every habit is drawn apart from the others."""
    pick = random.Random(seed).choice
    numbered = pick((True, True, False))
    return Casino(
        rounds=pick((12, 40, 150, 600, 600, 2_500, 2_500, 8_000)),
        seats=pick((1, 2, 3, 5, 10, 20, 50, 150)),
        seconds=pick((2, 6, 6, 20, 120)),
        pause=pick((1, 6, 30, 200)),
        spread=pick((0.1, 0.6, 0.6, 1.2)),
        stakes=pick(("by player", "by player", "by round", "equal")),
        crowd=pick(("steady", "steady", "waves", "arrives", "leaves", "halves")),
        tabs=pick((1, 1, 1, 3)),
        abandoned=pick((0, 0, 0, 0.001, 0.01)),
        stalls=pick((False, False, True)),
        voids=pick((0, 0.005, 0.02)),
        void_seconds=pick((1, 1, 60)),
        awards=pick((0, 0, 0.0005, 0.003)),
        read_at=pick(("draw", "draw", "draw", "deal")),
        listed_at=pick(("deal", "deal", "draw", "end", "logged")),
        numbered=numbered,
        tick=pick((0.001, 1, 1, 60, None if numbered else 1)),
        skew=pick((0, 0, 2, 30)),
        names_players=pick((True, True, False)),
        unreadable=pick((0, 0, 0, 0.002)),
        slows=pick((1, 1, 1, 0.2, 5)),
    )


def exported(casino, seed, fault=HONEST):
    """A window of the day, so that rounds are open at both its ends."""
    chance = random.Random(seed)
    margin = 50 + 6 * casino.seats * casino.tabs
    day = _day(casino, casino.rounds + 2 * margin, chance)
    listed = sorted(day, key=lambda each: each.times[casino.listed_at])[margin:-margin]
    _keep_the_meter(casino, day, listed[int(len(listed) * fault.at)], fault, chance)
    return _export(casino, listed, chance)


def _day(casino, count, chance):
    def about(mean):
        return mean * chance.lognormvariate(-(casino.spread**2) / 2, casino.spread)

    def bet():
        if casino.stakes == "equal":
            return 500, 1
        return chance.choice(PRICES), chance.choice(HANDS)

    cycle = casino.seconds + casino.pause
    free_at = [chance.random() * cycle for _ in range(casino.seats * casino.tabs)]
    players = list(range(casino.seats))
    bets = [bet() for _ in players]
    day = []
    while len(day) < count:
        now = min(free_at)
        tab = free_at.index(now)
        seat = tab % casino.seats
        if seat > _share_present(casino.crowd, len(day) / count) * casino.seats:
            free_at[tab] += cycle * (1 + chance.random())
            continue
        price, hands = bet() if casino.stakes == "by round" else bets[seat]
        draw = now + about(casino.seconds) * (casino.slows if len(day) * 2 > count else 1)
        if casino.stalls and draw % 900 < 60:
            draw += 60 - draw % 900 + chance.random()
        is_abandoned = chance.random() < casino.abandoned
        draw += is_abandoned * chance.expovariate(1 / 3_600)
        void = chance.random() < casino.voids
        doubling = about(casino.seconds) * (chance.random() < 0.2)
        end = draw + 0.001 + (about(casino.void_seconds) if void else doubling)
        times = {"deal": now, "draw": draw, "end": end, "logged": end + about(casino.seconds)}
        wins = not void and chance.random() < casino.awards
        day.append(Round(players[seat], price, price * hands, times, void, wins))
        free_at[tab] = (now if is_abandoned else end) + about(casino.pause)
        if (is_abandoned and casino.tabs == 1) or chance.random() < 0.01:
            players[seat], bets[seat] = casino.seats + len(day), bet()
    return day


def _share_present(crowd, through):
    return {
        "steady": 1,
        "waves": 0.55 + 0.45 * math.sin(11 * through),
        "arrives": through,
        "leaves": 1 - through,
        "halves": 1 if through < 0.5 else 0.4,
    }[crowd]


def _keep_the_meter(casino, day, robbed, fault, chance):
    events = [
        (each.times[event], number, event)
        for number, each in enumerate(day)
        for event in ("deal", "draw", "end")
    ]
    meter = chance.choice((FLOOR + 20_000, 900_000)) * 100 + chance.randrange(100)
    for _, number, event in sorted(events):
        each = day[number]
        added = each.stake * fault.rate / 100
        if event == "deal":
            meter += added
        if event == casino.read_at:
            meter -= fault.kept * 100 * (each is robbed)
            each.reading = int(meter // 100)
        if event == "draw" and each.wins:
            each.reading = int(meter // 100)
            each.award = each.reading * each.price // TOP_PRICE
            meter = max(fault.floor * 100, 0 if fault.to_floor else meter - each.award * 100)
        if event == "end" and each.void:
            meter = max(fault.floor * 100, meter - added)


def _export(casino, listed, chance):
    if not casino.numbered:
        listed = sorted(listed, key=lambda each: each.player)

    def instant(each):
        if casino.tick is None:
            return NOT_RECORDED
        seconds = each.times[casino.listed_at] + casino.skew * (each.player % 3)
        return int(seconds // casino.tick * casino.tick * 1e6)

    count = len(listed)
    zeros, never = np.zeros(count, np.int64), np.zeros(count, np.bool_)
    readable = np.array([chance.random() >= casino.unreadable for _ in listed])
    players = [each.player if casino.names_players else UNNAMED for each in listed]
    return Export(
        staked_minor=np.array([each.stake for each in listed]) * readable,
        reading_minor=np.where(readable, [each.reading for each in listed], NOT_RECORDED),
        slack_minor=zeros,
        award_minor=np.array([each.award for each in listed]) * readable,
        void=np.array([each.void for each in listed]) & readable,
        forced=never,
        readable=readable,
        in_doubt=never,
        repeated=never,
        currency=np.zeros(count, np.int32),
        meter=np.full(count, UNNAMED, np.int32),
        player=np.array(players, np.int32),
        instant=np.array([instant(each) for each in listed]),
        id_order=np.arange(count),
        ids_missing=zeros,
        ids_are_numbered=casino.numbered,
        ids_are_one_series=casino.numbered,
        ids_are_shared=False,
        rows_lost=0,
        is_an_extract=False,
    )
