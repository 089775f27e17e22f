"""All that was known before each round was dealt, as the factors that are scanned."""

from collections.abc import Iterator

import numpy as np

from certification.audit.fairness import clock, past, weights
from certification.audit.fairness.factors import Factor, every_round, of_column, of_names
from certification.audit.fairness.sample import negligible
from certification.audit.fairness.sequence import PlayOrder, surely_known
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import Names, Rounds
from certification.ingest.times import NO_MINUTE


def circumstances(
    model: NullModel, rounds: Rounds, order: PlayOrder
) -> tuple[list[Factor], Array | None]:
    """Those other than a round's bets, and how many rounds its player had played before it."""
    rows, money = order.rows, model.layout.currency.format
    players = Names(rounds.player.codes[rows], rounds.player.names)
    times = rounds.time[rows] if order.timed else None
    factors = [
        every_round(len(rows)),
        of_names("player", "the player", players, "for player {}", weights.FACTORS["player"]),
    ]
    # The hour is the same whichever way a date is read, so it may be known where the time is not.
    minutes = rounds.minute_of_day[rows]
    if negligible(int((minutes == NO_MINUTE).sum()), len(rows)):
        factors += clock.of_the_time_of_day(minutes)
    if times is not None:
        factors += clock.of_the_calendar(times)
    if not order.by:
        return factors, None
    factors.append(clock.of_stretches(order.earlier, times))
    staked, wins = rounds.staked_minor[rows], model.wins_minor(rounds)[rows]
    results = past.Results(
        stake_minor=rounds.stakes(model.layout.ante.column)[rows],
        staked_minor=staked,
        paid_minor=rounds.paid_minor[rows],
        win_minor=wins.astype(np.float32),
        won=wins > (0 if model.any_pay_is_a_win else staked),
        instants=rounds.instant[rows] if order.timed else None,
    )
    known = surely_known(rounds, order)
    factors += past.of_the_game(results, known, money)
    if players.codes.min() == players.codes.max():
        of_players, played = past.of_the_players(results, known, None, money)
    else:
        of_players, played = past.of_the_players(results, order.earlier, players.codes, money)
    return [*factors, *of_players], played


def cycles(rounds: Rounds, order: PlayOrder, played: Array, win_moments: Array) -> Iterator[Factor]:
    # A void takes its turn in a cycle too, and only ids show where it stood.
    places = rounds.id_order[order.rows] if order.by == "ids" else order.earlier
    yield clock.of_a_cycle("game_cycle", "the game's", places, win_moments)
    yield clock.of_a_cycle("player_cycle", "a player's", played, win_moments)


def named_columns(rounds: Rounds, rows: Array) -> list[Factor]:
    """Those of `--by`. They may reflect the results, so they give only leads."""
    return [of_column(header, Names(x.codes[rows], x.names)) for header, x in rounds.by.items()]
