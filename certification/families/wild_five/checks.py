"""Whether Wild Five's maximum payout cuts an award that its pay tables advertise."""

from collections.abc import Iterator

from msgspec import Struct

from certification.certify.checks.cap import CUTS_NOTHING, Cap, as_disclosed, cuts_awards, might_cut
from certification.certify.checks.subject import Check, Game
from certification.core.findings import Finding, as_evidence
from certification.core.wording import listed, wager_name
from certification.families.wild_five.maths.cap import can_bind, largest_winnings_minor
from game.examples import every_best_value
from game.pay_lines import line_of_value
from game.ranking import HandValue
from specs.families.wild_five.rules import WildFiveRules, whole_pay


class LineCut(Struct):
    """A line that passes the cap by itself, from the smallest stake that does it."""

    wager: str
    line: str
    from_stake_minor: int


def cap(game: Game) -> Iterator[Finding]:
    yield as_disclosed(game, _judge(WildFiveRules.of(game.spec)))


CHECKS: dict[str, Check] = {"rules.cap": cap}


def _judge(rules: WildFiveRules) -> Finding:
    if not can_bind(rules):
        return CUTS_NOTHING
    largest = largest_winnings_minor(rules)
    if rules.max_payout == "per_wager":
        most_minor = enough_minor = max(largest.values())
    else:
        pat_hands = (_pat_winnings_minor(rules, value) for value in every_best_value(rules.deck))
        most_minor, enough_minor = max(*pat_hands, *largest.values()), sum(largest.values())
    cap = Cap(rules.currency, rules.max_payout_minor, enough_minor)
    if most_minor <= rules.max_payout_minor:
        return might_cut(cap, "cuts no pat hand, but might cut one that improves")

    cuts = list(_lines_cut(rules))
    named = listed(_in_words(rules, cut) for cut in cuts)
    in_words = f"With no other side bet, it cuts {named}." if cuts else ""
    return cuts_awards(cap, most_minor, list(map(as_evidence, cuts)), in_words)


def _in_words(rules: WildFiveRules, cut: LineCut) -> str:
    stake = rules.currency.format(cut.from_stake_minor)
    words = f"{wager_name(cut.wager)} {cut.line} from a stake of {stake}"
    shares_the_cap = cut.wager == "bonus" and rules.max_payout == "per_round"
    return f"{words} with the largest Play" if shares_the_cap else words


def _pay(rules: WildFiveRules, wager: str, value: HandValue) -> int:
    line = line_of_value(rules.pay_tables[wager], value)
    return whole_pay(line) if line else 0


def _pat_winnings_minor(rules: WildFiveRules, value: HandValue) -> int:
    """A dealt hand that stands and wins, at top stakes."""
    ante, play, bonus, wild_5, prize = (
        _pay(rules, wager, value) for wager in ("ante", "play", "bonus", "wild_5", "wild_7")
    )
    kept_minor = rules.wild_7_price_minor if rules.wild_7_stake == "kept" else 0
    return (
        (ante + play * rules.play_multiple_max + bonus) * rules.ante_max_minor
        + wild_5 * rules.wild_5_max_minor
        + max(0, prize * rules.currency.minor_per_unit - kept_minor)
    )


def _lines_cut(rules: WildFiveRules) -> Iterator[LineCut]:
    ante, play = (whole_pay(rules.pay_tables[wager][0]) for wager in ("ante", "play"))
    with_bonus = ante + play * rules.play_multiple_max if rules.max_payout == "per_round" else 0
    for wager, also_won, low, high in (
        ("bonus", with_bonus, rules.ante_min_minor, rules.ante_max_minor),
        ("wild_5", 0, rules.wild_5_min_minor, rules.wild_5_max_minor),
    ):
        for line in rules.pay_tables[wager]:
            if (odds := whole_pay(line) + also_won) * high > rules.max_payout_minor:
                step = rules.stake_step_minor
                stake_minor = max(low, (rules.max_payout_minor // (odds * step) + 1) * step)
                yield LineCut(wager, line.id, stake_minor)
