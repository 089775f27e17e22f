"""A maximum payout is allowed if the player is told of it. A family finds out what it cuts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from certification.certify.checks.claims import resting_on
from certification.certify.checks.subject import Game
from certification.core.findings import OBSERVATION, Finding
from specs.model import Currency
from specs.settings import settings_of

CAP_RULE = "Fails if the maximum can cut a win, and the sheet does not disclose it."
_LIMIT = "max_payout_minor"
_NO_CAP = Finding("rules.cap", "not_applicable", "The game has no maximum payout.")
CUTS_NOTHING = Finding("rules.cap", "pass", "No award is cut by a maximum payout.", "", CAP_RULE)


class Cap(NamedTuple):
    """A maximum payout that is too low to be sure of cutting nothing."""

    currency: Currency
    limit_minor: int
    enough_minor: int
    """A maximum that no round could pass."""


def might_cut(cap: Cap, doubt: str) -> Finding:
    """`doubt` says what the maximum is known not to cut, and what it still might."""
    money = cap.currency.format
    message = f"The maximum payout of {money(cap.limit_minor)} {doubt}."
    remedy = f"A maximum of {money(cap.enough_minor)} would settle it."
    return Finding("rules.cap", "inconclusive", message, remedy, CAP_RULE)


def cuts_awards(cap: Cap, winnings_minor: int, cut: Sequence[object], cut_in_words: str) -> Finding:
    money = cap.currency.format
    message = (
        f"The maximum payout of {money(cap.limit_minor)} cuts advertised awards: one hand at top"
        f" stakes would win {money(winnings_minor)}. {cut_in_words}"
    )
    remedy = f"Lower the top stakes, or raise the maximum: {money(cap.enough_minor)} is enough."
    evidence = {"largest_winnings_minor": winnings_minor, "cut": cut}
    return Finding("rules.cap", "fail", message.rstrip(), remedy, CAP_RULE, evidence)


def not_worked_out(game: Game) -> Iterator[Finding]:
    """A family that has a maximum payout puts a check of its own in this one's place."""
    message = "What the maximum payout cuts has not been worked out."
    yield as_disclosed(game, Finding("rules.cap", "inconclusive", message, "", CAP_RULE))


def as_disclosed(game: Game, cutting: Finding) -> Finding:
    """`cutting` passes only if the maximum can cut no win."""
    if (limit := settings_of(game.spec).get(_LIMIT)) is None:
        return _NO_CAP
    if limit.sheet_basis != "assumed":
        if cutting.verdict == "pass":
            return cutting
        # The player has no complaint, but the lab should know where it binds.
        evidence = cutting.evidence | {OBSERVATION: cutting.message}
        message = "The spec records that the sheet discloses the maximum payout."
        return replace(cutting, verdict="pass", message=message, remedy="", evidence=evidence)
    if cutting.verdict != "pass":
        message = f"{cutting.message} The sheet does not disclose it."
        cutting = replace(cutting, message=message, remedy="State the maximum in the rules.")
    # That the cap is assumed is the fault itself, and no reason to doubt the finding.
    inputs = (x for wager in game.analysis.wagers for x in game.analysis.assumed_inputs(wager))
    return resting_on(cutting, [name for name in dict.fromkeys(inputs) if name != _LIMIT])
