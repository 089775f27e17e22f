"""What each Wild Five wager returns. Comments cite the spec's rule ids."""

from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from game.cards import ACE, JOKER, Cards
from game.examples import every_best_value
from game.families.wild_five.model import Result, WagerResult
from game.max_payout import cuts_minor
from game.pay_lines import line_of_value, value_meets
from game.ranking import CATEGORY_OF_ID, Category, HandValue, best_value
from specs.families.wild_five.rules import (
    SEVEN_CARD_STRAIGHT_FLUSH,
    RuleId,
    WildFiveRules,
    whole_pay,
)
from specs.kickers import ranks_compared
from specs.model import PayLine

_RUNS_OF_SEVEN = [{ACE, *range(2, 8)}, *(set(range(low, low + 7)) for low in range(2, 9))]
CLAIMS_ON_THE_CAP = ("ante", "play", "bonus", "wild_5", "wild_7")


def qualifies(rules: WildFiveRules, dealer: HandValue) -> bool:
    least = CATEGORY_OF_ID[rules.dealer.qualifies_with], rules.slips.qualifying_rank
    return (dealer.category, dealer.ranks[0]) >= least  # result.qualify


def compare(rules: WildFiveRules, player: HandValue, dealer: HandValue) -> Result:
    if rules.kickers:
        player, dealer = (
            x._replace(ranks=ranks_compared(rules.kickers, x.category.id, x.ranks))
            for x in (player, dealer)
        )
    if rules.slips.outranked:
        higher = CATEGORY_OF_ID[rules.slips.outranked]
        if {player.category, dealer.category} == {higher, higher - 1}:
            player, dealer = dealer, player
    same = player.category == dealer.category if rules.ties == "category" else player == dealer
    return "tie" if same else "win" if player > dealer else "loss"


def settle_main(
    rules: WildFiveRules,
    wager: str,
    stake_minor: int,
    result: Result,
    player: HandValue,
    qualified: bool,
) -> WagerResult:
    """Ante, Bonus or Play, at a showdown."""
    taken_for: str = result
    if not qualified and (wager, result) in rules.slips.unqualified:
        taken_for = rules.slips.unqualified[wager, result]
    elif not qualified and (wager == "ante" or rules.unqualified_dealer == "all_push"):
        return WagerResult(wager, stake_minor, RuleId.QUALIFY, stake_minor)
    if taken_for == "tie":
        return WagerResult(wager, stake_minor, RuleId.TIE, stake_minor)
    if taken_for == "loss":
        return WagerResult(wager, stake_minor, RuleId.LOSS, 0)
    rule = RuleId.BONUS if wager == "bonus" else RuleId.WIN
    if line := line_of_value(rules.pay_tables[wager], player):
        return WagerResult(wager, stake_minor, rule, stake_minor * (1 + whole_pay(line)), line.id)
    return WagerResult(wager, stake_minor, rule, stake_minor)  # bonus.pays: a lesser win pushes


def settle_wild_5(rules: WildFiveRules, stake_minor: int, original: Cards) -> WagerResult:
    if line := line_of_value(rules.pay_tables["wild_5"], best_value(original, rules.deck)):
        returned_minor = stake_minor * (1 + whole_pay(line))
        return WagerResult("wild_5", stake_minor, RuleId.WILD_5, returned_minor, line.id)
    return WagerResult("wild_5", stake_minor, RuleId.WILD_5, 0)


def settle_wild_7(rules: WildFiveRules, stake_minor: int, seven: Cards) -> WagerResult:
    if line := _wild_7_line(rules, seven):
        # wild_7.prize: a fixed sum, not odds.
        stake_back_minor = stake_minor if rules.wild_7_stake == "returned" else 0
        returned_minor = whole_pay(line) * rules.currency.minor_per_unit + stake_back_minor
        return WagerResult("wild_7", stake_minor, RuleId.WILD_7, returned_minor, line.id)
    return WagerResult("wild_7", stake_minor, RuleId.WILD_7, 0)


def _wild_7_line(rules: WildFiveRules, seven: Cards) -> PayLine | None:
    table, best = rules.pay_tables["wild_7"], best_value(seven, rules.deck)
    if best.category < Category.STRAIGHT_FLUSH or not _is_run_of_seven(seven):
        return line_of_value(table, best)
    hits = (
        x
        for x in table
        if x.when.category == SEVEN_CARD_STRAIGHT_FLUSH or value_meets(best, x.when)
    )
    return next(hits, None)


def _is_run_of_seven(seven: Cards) -> bool:
    # wild_7.seven_card_run: one suit, the joker filling a place, the ace high or low.
    naturals = [card for card in seven if card != JOKER]
    ranks = {card.rank for card in naturals}
    suited = len({card.suit for card in naturals}) == 1
    return suited and any(ranks <= run for run in _RUNS_OF_SEVEN)


def hands_meeting(rules: WildFiveRules, line: PayLine) -> set[Hashable]:
    """A hand is its value and whether it is a run of seven, which is also a straight flush."""
    values = every_best_value(rules.deck)
    suited_runs = (Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH)
    runs = {value for value in values if value.category in suited_runs and value.ranks[0] >= 7}
    if line.when.category == SEVEN_CARD_STRAIGHT_FLUSH:
        return {(value, True) for value in runs}
    met = [value for value in values if value_meets(value, line.when)]
    return {(value, is_run) for value in met for is_run in (False, value in runs)}


def capped(rules: WildFiveRules, results: Iterable[WagerResult]) -> tuple[WagerResult, ...]:
    by_wager = {result.wager: result for result in results}
    returned_minor = sum([result.returned_minor for result in by_wager.values()])
    if rules.max_payout != "none" and returned_minor > rules.max_payout_minor:  # payout.maximum
        claims = [by_wager[wager] for wager in CLAIMS_ON_THE_CAP if wager in by_wager]
        nets_minor = [claim.returned_minor - claim.stake_minor for claim in claims]
        cuts = cuts_minor(nets_minor, rules.max_payout, rules.max_payout_minor)
        for claim, cut in zip(claims, cuts, strict=True):
            left_minor = claim.returned_minor - cut
            by_wager[claim.wager] = replace(claim, returned_minor=left_minor, cut_minor=cut)
    return tuple(by_wager.values())
