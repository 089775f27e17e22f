"""Whether a table game's maximum payout cuts an award that its pay tables advertise."""

from collections.abc import Iterator

from certification.certify.checks.cap import CUTS_NOTHING, Cap, as_disclosed, cuts_awards, might_cut
from certification.certify.checks.subject import Check, Game
from certification.core.findings import Finding
from certification.core.wording import listed
from certification.families.table.finder import DealFinder
from certification.families.table.maths.stakes import top_stake_minor
from certification.families.table.scripts import played_out
from certification.play.scenarios.bets import Bets
from game.families.table.model import Resolved
from game.seat import AMPLE_MINOR, Seat
from specs.families.table.rules import TableRules, TableWager
from specs.model import Spec
from specs.pays import won_minor


def cap(game: Game) -> Iterator[Finding]:
    yield as_disclosed(game, judge_cap(game.spec))


CHECKS: dict[str, Check] = {"rules.cap": cap}


def judge_cap(spec: Spec) -> Finding:
    """A pass rests on a bound that no round can beat, and a fail on a round that is cut."""
    rules = TableRules.of(spec)
    largest = [_largest_winnings_minor(rules, wager) for wager in rules.wagers.values()]
    enough_minor = max(largest) if rules.max_payout == "per_wager" else sum(largest)
    if rules.max_payout == "none" or enough_minor <= rules.max_payout_minor:
        return CUTS_NOTHING

    limit = Cap(spec.currency, rules.max_payout_minor, enough_minor)
    if cuts := dict(_rounds_cut(spec, rules)):
        in_words = f"It cuts rounds that hit {listed(cuts)}."
        return cuts_awards(limit, max(cuts.values()), list(cuts), in_words)
    return might_cut(
        limit,
        "cuts none of the hands that were tried, but is less than the top awards of all the wagers"
        " together",
    )


def _largest_winnings_minor(rules: TableRules, wager: TableWager) -> int:
    stake_minor = top_stake_minor(rules, wager)
    base_minor = rules.currency.minor_per_unit if wager.fixed_prizes else stake_minor
    lines = [line for table in wager.tables.values() for line in table]
    wins = [won_minor(line.pay, base_minor, rules.rounding) for line in lines]
    wins += [stake_minor for payoff in wager.payoffs.values() if payoff.otherwise == "win"]
    return max(wins, default=0)


def _rounds_cut(spec: Spec, rules: TableRules) -> Iterator[tuple[str, int]]:
    """What a round hit, and the winnings that it would have had."""
    finder, bets, seat = DealFinder(rules), Bets(spec), Seat.at(spec, AMPLE_MINOR)
    deals = [(name, dealt) for name, which, dealt in finder.of_every_line() if which == "strongest"]
    for name, dealt in [*deals, ("the best hand", finder.strongest())]:
        for event in played_out(seat, bets.move(bets.highest), dealt)[-1].events:
            if isinstance(event, Resolved) and any(each.cut_minor for each in event.wagers):
                won = [max(0, x.returned_minor + x.cut_minor - x.stake_minor) for x in event.wagers]
                yield name, max(won) if rules.max_payout == "per_wager" else sum(won)
