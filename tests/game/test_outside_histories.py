"""Rounds that another program dealt and settled must come out the same here."""

import csv
from decimal import Decimal

from msgspec.structs import replace

from game.card_source import StackedCards
from game.cards import parse_cards
from game.families.video_poker import model as video_poker
from game.families.wild_five import model as wild_five
from game.money import MICRO_PER_MINOR
from game.seat import Seat
from tests.certification.audit.history.support import SAMPLES
from tests.support import spec

BALANCE_MINOR = 10**7


def minor(amount):
    return int(Decimal(amount) * 100)


def complete_rounds(name):
    with (SAMPLES / f"{name}-honest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["status"] == "complete"]
    assert len(rows) > 290
    return rows


def test_wild_five():
    for row in complete_rounds("wild-five"):
        ante, play = minor(row["ante"]), minor(row["play"])
        twelve = " ".join(row[x] for x in ("player_cards", "dealer_cards", "community"))
        cards = StackedCards([parse_cards(twelve)])
        deal = wild_five.Deal(ante, ante, minor(row["wild_5"]), minor(row["wild_7"]))
        seat, _ = Seat.at(spec("wild-five"), BALANCE_MINOR).play(deal, cards)
        move = wild_five.Play(play, *parse_cards(row["discard"])) if play else wild_five.Fold()
        _, events = seat.play(move, cards)
        assert events[-1].amount_minor == minor(row["paid"]), row
        if play:
            assert str(events[2].dealer_discard or "") == row["dealer_discard"], row


def test_deuces_wild():
    for row in complete_rounds("deuces-wild"):
        held, finals = parse_cards(row["held"]), map(parse_cards, row["final"].split("|"))
        draws = [tuple(card for card in final if card not in held) for final in finals]
        cards = StackedCards([parse_cards(row["dealt"]), *draws])
        deal = video_poker.Deal(minor(row["price"]), int(row["hands"]))
        seat, _ = Seat.at(spec("deuces-wild"), BALANCE_MINOR).play(deal, cards)
        meter_micro = minor(row["jackpot_meter"]) * MICRO_PER_MINOR
        seat = replace(seat, books=replace(seat.books, meter_micro=meter_micro, real_minor=0))
        seat, events = seat.play(video_poker.Draw(held), cards)
        assert events[0].win_minor == minor(row["win"]), row
        for double in filter(None, row["doubles"].split("|")):
            shown = parse_cards(double.replace(">", " "))
            unseen = [card for card in parse_cards("2c 3c 4c 5c 6c") if card not in shown]
            cards = StackedCards([(*shown, *unseen[:3])])
            seat, _ = seat.play(video_poker.Double(), cards)
            seat, _ = seat.play(video_poker.Pick(1), cards)
        if seat.in_round:
            seat, _ = seat.play(video_poker.Collect(), cards)
        assert seat.books.real_minor == minor(row["paid"]), row
