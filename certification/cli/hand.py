"""`cardcert hand`."""

from typing import Annotated

import typer

from certification.cli.options import AsJson, Hands, Pays, Readings, SpecName, specs_from
from certification.cli.terminal import print_identity, print_json, print_table, say
from certification.identity import identity
from certification.report.table import Cell, Number, Table
from specs.settings import checked_hands


def hand(
    name: SpecName,
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help='Five cards: "As Ks 10h 2c Jk".')
    ],
    hands: Hands = None,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Show what five cards are worth, and every way to play them, best first."""
    from game.cards import deck_with, parse_hand

    (spec,) = specs_from([name], readings, pays)
    five, hands = (
        parse_hand(" ".join(cards), deck_with(spec.deck.jokers)),
        checked_hands(spec, hands),
    )

    from certification.advice import advise

    result = {"spec": identity(spec), **advise(spec, five, hands)}
    if as_json:
        print_json(result)
        return
    print_identity(result["spec"])
    say(f"Cards: {result['cards']}")
    rows: list[list[Cell]]
    if spec.family == "video_poker":
        say(f"Line: {result['line']}")
        rows = [[x["hold"] or "nothing", Number(x["ev"], 6)] for x in result["plays"]]
        print_table(Table("", ("Hold", "Expected win per price"), rows))
    else:
        say(f"Category: {result['category']}")
        say(f"Wild 5 line: {result['line']}")
        choice = f"discard {result['dealer_discard']}" if result["dealer_discard"] else "stand"
        say(f"The dealer would {choice} ({result['dealer_rule'] or 'no rule of his fits'}).")
        rows = [
            [
                f"Play {x['play_multiple']}x" if x["play_multiple"] else "Fold",
                x["discard"] or "",
                Number(x["ev"], 9),
            ]
            for x in result["plays"]
        ]
        print_table(Table("", ("Move", "Discard", "Expected net per ante"), rows))
