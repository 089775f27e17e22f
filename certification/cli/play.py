"""`cardcert play`."""

from pathlib import Path
from typing import Annotated

import typer

from certification.cli import options
from certification.cli.terminal import need_a_terminal, say
from specs.errors import InputError, checked_text


def play(
    name: options.SpecName,
    log: Annotated[
        Path | None, options.file("The replay log. Default: one named after the spec.")
    ] = None,
    seed: options.Seed = None,
    stack: Annotated[
        str, typer.Option(metavar="CARDS", help="Force the next cards, in the order dealt.")
    ] = "",
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the first free seat.")
    ] = None,
    currency: options.CurrencyCode = None,
    readings: options.Readings = None,
    pays: options.Pays = None,
) -> None:
    """Play a game in the terminal, for play money, into a replay log."""
    from game.cards import JOKER, parse_cards

    spec = options.spec_from(name, readings, pays, currency)
    forced = parse_cards(stack)
    if JOKER in forced and not spec.deck.jokers:
        raise InputError(f"--stack: {spec.id} has no joker.")
    if player is not None:
        checked_text("--player", player)
    need_a_terminal("play")
    from certification.cli.table.play import table_for

    log = log or Path(f"{spec.id}-{spec.sha256()[:8]}.jsonl")
    with table_for(spec, log, player, seed, forced) as table:
        table.show_until_closed()
    if table.session.seat.in_round:
        say(
            f"Round {table.scene.round} is still open, and resumes when {table.session.player}"
            " plays again."
        )
    say(f"Log: {log}\nHead SHA-256 {table.session.journal.head}")
