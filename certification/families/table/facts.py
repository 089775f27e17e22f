"""A poker table game in plain sentences."""

from collections.abc import Iterator

from certification.core.interface.facts import Fact
from certification.core.vocabulary import sentence_case
from certification.families.table.facts_of_pays import pay_table_facts
from certification.families.table.facts_of_play import play_facts, ranking_facts
from certification.families.table.facts_of_settlement import settlement_facts
from certification.families.table.naming import NamedGame
from certification.rules.facts.deck import NOTHING_IS_WILD, deck_facts
from certification.rules.facts.limits import (
    cap_facts,
    currency_fact,
    range_facts,
    rounding_facts,
    step_facts,
)
from certification.rules.facts.returns import MAIN_GAME, return_facts
from certification.rules.facts.words import all_of
from specs.families.table.rules import MAIN, RuleId, TableWager
from specs.model import Spec
from specs.pays import is_whole

_ORDER_OF_CUTS = 'Reorder "wagers". The last of them is cut first.'


def facts(spec: Spec) -> list[Fact]:
    game = NamedGame(spec)
    has_fractions = not all(is_whole(line.pay) for _, line in spec.pay_lines())
    return [
        *deck_facts(spec.deck),
        NOTHING_IS_WILD,
        *_bets(game),
        *play_facts(game),
        *ranking_facts(game),
        *settlement_facts(game),
        *pay_table_facts(game),
        *rounding_facts(spec, "The winnings of each bet are", has_fractions),
        *cap_facts(spec, list(game.names.values()), _ORDER_OF_CUTS),
        *return_facts(spec, game.names | {MAIN: MAIN_GAME}),
    ]


def _bets(game: NamedGame) -> Iterator[Fact]:
    spec, rules = game.spec, game.rules
    yield currency_fact(spec, RuleId.ANTE)

    antes, several = all_of(game.names_of(rules.antes)), len(rules.antes) > 1
    says = f"Before the deal the player must place {antes}{', in equal amounts' if several else ''}"
    says += ", unless a side bet is played alone." if rules.bets_played_alone else "."
    mend = 'These are the wagers whose "stake" is "ante". An optional bet has "side".'
    yield Fact("Bets", says, (RuleId.ANTE,), mend=mend)
    yield from range_facts(spec, "ante", f"{antes} {'are each' if several else 'is'}", RuleId.ANTE)

    for bet in rules.side_bets:
        subject = f"{game.names[bet.id]} is an optional bet before the deal,"
        yield from range_facts(spec, bet.id, subject, bet.stake_rule)
        if rules.bets_played_alone:
            yield _need_of_an_ante(game, bet)
    for bonus in rules.wagers.values():
        if bonus.rides_on:
            name, host = sentence_case(game.names[bonus.id]), game.names[bonus.rides_on]
            says = f"{name} needs no bet of its own. It is paid on the amount bet on {host}."
            mend = f'In the wager "{bonus.id}", "rides_on" is "{bonus.rides_on}".'
            mend += ' It may be the "id" of any ante or raise.'
            yield Fact("Bets", says, (bonus.rule,), mend=mend)

    yield from step_facts(spec, "bets go")
    says = "The player's balance must cover each bet when it is placed."
    yield Fact("Bets", says, (RuleId.FUNDS,))


def _need_of_an_ante(game: NamedGame, bet: TableWager) -> Fact:
    name, antes = sentence_case(game.names[bet.id]), all_of(game.names_of(game.rules.antes))
    if bet.needs_ante:
        says, mend = f"{name} may be placed only with {antes}.", 'add "needs_ante": false'
    else:
        says = f"{name} may be played alone, without {antes}. The player then has no decision."
        mend = 'remove "needs_ante"'
    return Fact("Bets", says, (bet.stake_rule,), mend=f'In the wager "{bet.id}", {mend}.')
