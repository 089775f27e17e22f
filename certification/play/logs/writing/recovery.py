"""Put a log in order after a crash, and void a round by hand."""

from pathlib import Path

import msgspec

from certification.analysis.advice import best_move
from certification.core.results.logs import RecoveryResult, VoidedRound, VoidResult
from certification.core.workers import Workers
from certification.play.logs.format.records import MAX_REASON_LENGTH, Void
from certification.play.logs.format.rounds import round_number
from certification.play.logs.writing.journal import Journal
from certification.play.logs.writing.log_file import beside
from certification.play.logs.writing.session import Session
from specs.errors import InputError, checked_text

RECOVERY = "cardcert recover"


def recover(path: Path, *, finish: bool = False, seed: str | None = None) -> RecoveryResult:
    """A person's round waits for them unless told to `finish`. An automatic player's never does."""
    with Journal(path, seed=seed, workers=Workers(None)) as journal, journal.locked() as ledger:
        if seed is not None:
            journal.check_seed()
        journal.note_a_missing_seal()
        voids = journal.tend_seeds()
        resumed, waiting = [], []
        for played in list(ledger.open.values()):
            session = Session(journal, played.player, by=RECOVERY)
            session.resume()
            if played.void:
                voids.append(played.void)
                continue
            resumed.append(str(played.number))
            if finish or played.opening.automatic:
                session.play_out(lambda state: best_move(ledger.spec, state))
            else:
                waiting.append(str(played.number))
        journal.seal()
        torn_bytes = sum(repair.bytes for repair in journal.repairs)
        return RecoveryResult(
            torn_bytes=torn_bytes,
            torn_file=beside(path, "torn").name if torn_bytes else None,
            resumed=resumed,
            waiting=waiting,
            voided=[_as_result(void) for void in voids],
            lost_seeds=[number for number, each in ledger.seeds.items() if each.lost],
            head_sha256=journal.head,
        )


def void_by_hand(path: Path, round_id: str, reason: str, by: str) -> VoidResult:
    checked_text("--reason", reason, MAX_REASON_LENGTH)
    checked_text("--by", by)
    with Journal(path, mend=False, workers=Workers(None)) as journal, journal.locked() as ledger:
        number, void = round_number(round_id, ledger.rounds), None
        if journal.lacks_a_secret():
            raise InputError(
                f"{journal.secret_seeds.path} is missing. Put it back, or run `cardcert recover` to"
                " void what it held."
            )
        journal.note_a_missing_seal()
        if not ((ended := ledger.ended.get(number)) and ended.void):
            void = journal.void(number, "auditor", reason, by)
        journal.seal()
        return VoidResult(
            round_id=str(number),
            already_void=void is None,
            void=_as_result(void) if void else None,
            currency=ledger.spec.currency,
            head_sha256=journal.head,
        )


def _as_result(void: Void) -> VoidedRound:
    money = msgspec.structs.asdict(void.money)
    return VoidedRound(str(void.round), void.player, void.cause, void.reason, void.by, **money)
