"""`cardcert hand`."""

from typing import Annotated

import msgspec
import typer

from certification.cli.options import (
    AsJson,
    Coins,
    CurrencyCode,
    Hands,
    Jobs,
    Pays,
    Readings,
    SpecName,
    specs_from,
)
from certification.cli.terminal import (
    print_identity,
    print_json,
    print_table,
    progress_display,
    say,
)
from certification.core.identity import identity
from certification.core.vocabulary import Vocabulary
from certification.report.table import Cell, Number, Table
from specs.settings import checked_coins, checked_hands, in_currency


def hand(
    name: SpecName,
    cards: Annotated[
        list[str],
        typer.Argument(
            metavar="CARDS", help='The hand, then any other cards face up: "As Ks 10h 2c Jk".'
        ),
    ],
    hands: Hands = None,
    coins: Coins = None,
    currency: CurrencyCode = None,
    jobs: Jobs = None,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Show what a hand is worth, and every way to play it, best first."""
    from certification.analysis.advice import policy_for
    from certification.core.interface.solve_options import SolveOptions
    from certification.core.workers import Workers

    spec = in_currency(specs_from([name], readings, pays)[0], currency)
    hands, coins = checked_hands(spec, hands), checked_coins(spec, coins)
    with progress_display() as progress:
        options = SolveOptions(hands=hands, coins=coins, progress=progress, workers=Workers(jobs))
        advice = policy_for(spec, options).advise(" ".join(cards))
    if as_json:
        print_json({"spec": identity(spec), **msgspec.to_builtins(advice.facts)})
        return
    print_identity(identity(spec))
    say(f"Cards: {advice.facts['cards']}")
    for sentence in advice.sentences:
        say(Vocabulary.of(spec).plain(sentence))
    rows: list[list[Cell]] = [
        [*words, Number(value, advice.decimals)] for words, value in advice.plays
    ]
    print_table(Table("", advice.headers, rows))
