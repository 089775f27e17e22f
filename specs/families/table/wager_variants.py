"""The games that settle one wager of a table game otherwise, or every tie."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from specs.families.table.play_problems import MOST_CARDS_IN_A_HAND
from specs.families.table.vocabulary import Action, TableGame, WagerEntry, game_of
from specs.family import Variant
from specs.model import Spec

_WHEN = {
    "win": "when the player beats the dealer",
    "tie": "when the hands tie",
    "loss": "when the dealer wins",
    "unqualified": "when the dealer does not qualify",
    "unqualified_tie": "when the dealer does not qualify, but ties",
    "unqualified_loss": "when the dealer does not qualify, but has the better hand",
}
_DOES = {"win": "wins 1 to 1", "push": "pushes", "lose": "loses", "compare": "follows the hands"}
_UNLIKELY = (("win", "lose"), ("unqualified", "lose"), ("loss", "win"))
_CARDS = (("player",), ("player", "community"), ("player", "dealer"))


class _Edit(NamedTuple):
    key: str
    value: str
    changes: dict[str, Any]
    words: str
    """What follows the wager's name."""
    size: int = 1


def wager_variants(spec: Spec) -> Iterator[Variant]:
    game = game_of(spec)
    for index, entry in enumerate(game.wagers):
        written = spec.game["wagers"][index]
        edits = [*_of_its_terms(game, entry), *_of_its_payoffs(game, entry, written)]
        for key, value, changes, words, size in edits:
            wagers = list(spec.game["wagers"])
            wagers[index] = written | changes
            changed = replace(spec, game=spec.game | {"wagers": wagers})
            says, rule = f"{entry.text} {words}.", f"wager.{entry.id}"
            yield Variant(f"{entry.id}.{key}", value, changed, says, rule, entry.text, size)
    yield from _of_every_wager(spec)


def _of_its_terms(game: TableGame, entry: WagerEntry) -> Iterator[_Edit]:
    if entry.stake in ("side", "bonus"):
        if entry.on_fold == "stands":
            yield _Edit("on_fold", "lose", {"on_fold": "lose"}, "is lost when the player folds")
        else:
            yield _Edit("on_fold", "stands", {"on_fold": "stands"}, "stands when the player folds")
    if entry.stake == "side":
        flipped = not entry.stake_returned
        words = f"{'returns' if flipped else 'does not return'} its stake with a win"
        yield _Edit("stake_returned", str(flipped).lower(), {"stake_returned": flipped}, words)
        if entry.prizes == "fixed":
            yield _Edit("prizes", "ratio", {"prizes": "ratio"}, "pays odds, and no fixed prize")
    if entry.stake == "bonus":
        for host in game.wagers:
            if host.stake in ("ante", "raise") and host.id != entry.rides_on:
                words = f"is paid on the stake of {host.text}"
                yield _Edit("rides_on", host.id, {"rides_on": host.id}, words)
    if entry.pays and entry.stake == "side":
        own = game.places(*(entry.cards or ("player", "community")))
        size = game.rankings[entry.ranking or game.ranking].size
        for places, names in {game.places(*x): x for x in reversed(_CARDS)}.items():
            if places != own and size <= len(places) <= MOST_CARDS_IN_A_HAND:
                words = f"is judged on the {' and '.join(names)} cards"
                yield _Edit("cards", ", ".join(names), {"cards": list(names)}, words, 2)


def _of_its_payoffs(game: TableGame, entry: WagerEntry, written: dict[str, Any]) -> Iterator[_Edit]:
    if ways := written.get("showdown"):
        yield from _of_its_showdown(ways)
        return
    pays = written["pays"]
    for action in () if entry.stake == "bonus" else get_args(Action):
        if action != pays["otherwise"]:
            words = f"{_DOES[action]} on a hand that is not in its table"
            yield _Edit("pays.otherwise", action, {"pays": pays | {"otherwise": action}}, words)
    if not game.places("dealer"):
        return
    always = dict.fromkeys(("win", "tie", "loss", "unqualified"), pays)
    unpaid = {"loss": _WHEN["loss"], "tie, loss": "unless the player wins"}
    if game.dealer_qualifies_with:
        unpaid["unqualified"] = _WHEN["unqualified"]
    for results, when in unpaid.items():
        changes = {"pays": None, "showdown": always | dict.fromkeys(results.split(", "), "lose")}
        yield _Edit("unpaid_on", results, changes, f"is not paid {when}", len(results.split()))
    changes = {"pays": None, "showdown": dict.fromkeys(always, "lose")}
    yield _Edit("unpaid_on", "every_result", changes, "is never paid", 2)


def _of_its_showdown(written: dict[str, Any]) -> Iterator[_Edit]:
    ways = written
    if "unqualified" in ways:
        ways = dict.fromkeys(("unqualified_tie", "unqualified_loss")) | ways
    for key, way in ways.items():
        others: list[Any] = [*get_args(Action), *["compare"] * (key == "unqualified")]
        if isinstance(way, dict):
            others += [way | {"otherwise": action} for action in get_args(Action)]
        elif isinstance(written["win"], dict):
            others.append(written["win"])
        for other in others:
            if other == way:
                continue
            name, value, words = f"showdown.{key}", other, f"{_does(other)} {_WHEN[key]}"
            if isinstance(other, dict) and isinstance(way, dict):
                name, value = f"{name}.otherwise", other["otherwise"]
                words = f"{_DOES[value]} {_WHEN[key]} with a hand that is not in its table"
                words += f", where the rules say that it {_DOES[way['otherwise']]}"
            elif way:
                words += f", where the rules say that it {_does(way)}"
            # A game seldom takes a bet that won, or pays one that lost.
            size = 2 if (key, value) in _UNLIKELY else 1
            value = "table" if isinstance(value, dict) else value
            yield _Edit(name, value, {"showdown": written | {key: other}}, words, size)
    if "unqualified" in written:
        yield from _of_an_unqualified_win(written)


def _of_an_unqualified_win(written: dict[str, Any]) -> Iterator[_Edit]:
    """Only when the player has the better hand."""
    way = written["unqualified"]
    now = {x: written[x] if way == "compare" else way for x in ("win", "tie", "loss")}
    kept = {f"unqualified_{x}": written.get(f"unqualified_{x}") or now[x] for x in ("tie", "loss")}
    for action in get_args(Action):
        if action != now["win"]:
            words = f"{_DOES[action]} when the player beats a dealer who does not qualify"
            words += f", where the rules say that it {_does(now['win'])}"
            changes = {"showdown": written | kept | {"unqualified": action}}
            yield _Edit("showdown.unqualified_win", action, changes, words, 2)


def _does(way: str | dict[str, str]) -> str:
    return "is paid by its table" if isinstance(way, dict) else _DOES[way]


def _of_every_wager(spec: Spec) -> Iterator[Variant]:
    """A game that gives ties to one side does so for all its wagers."""
    wagers = spec.game["wagers"]
    if sum(bool(wager.get("showdown")) for wager in wagers) < 2:
        return
    for result, side in (("loss", "dealer"), ("win", "player")):
        changed = [
            x | {"showdown": ways | {"tie": ways[result]}} if (ways := x.get("showdown")) else x
            for x in wagers
        ]
        if changed != wagers:
            says = f"The {side} wins when the hands tie."
            game = spec.game | {"wagers": changed}
            yield Variant("ties", side, replace(spec, game=game), says, "ranking.ties")
