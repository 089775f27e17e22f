"""The seed keys that a log has committed to and not yet revealed, in an owner-only file."""

import os
import re
from pathlib import Path

from certification.play.logs.format.records import sha256
from certification.play.logs.writing.log_file import WriteError, beside, sync_file, sync_folder
from specs.errors import InputError


class SecretSeeds:
    """Use it only under the log's lock."""

    def __init__(self, log: Path) -> None:
        self.path = beside(log, "secret")
        self._known: dict[str, bytes] = {}

    def find(self, commitment: str) -> bytes | None:
        if commitment not in self._known:
            self._known |= self._stored()
        return self._known.get(commitment)

    def add(self, key: bytes) -> None:
        self._store(self._stored() | {sha256(key): key})
        self._known[sha256(key)] = key

    def forget(self, commitment: str) -> None:
        self._known.pop(commitment, None)
        self._store({name: key for name, key in self._stored().items() if name != commitment})

    def _stored(self) -> dict[str, bytes]:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return {}
        except OSError as error:  # not the same as lost, which would void its rounds
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        keys = (bytes.fromhex(key.decode()) for key in re.findall(b"[0-9a-f]{64}", content))
        return {sha256(key): key for key in keys}

    def _store(self, keys: dict[str, bytes]) -> None:
        partial = self.path.with_name(f"{self.path.name}.new")
        try:
            partial.unlink(missing_ok=True)
            if not keys:
                self.path.unlink(missing_ok=True)
                return
            with os.fdopen(
                os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w"
            ) as file:
                file.writelines(f"{key.hex()}\n" for key in keys.values())
                file.flush()
                sync_file(file.fileno())
            partial.replace(self.path)
        except OSError as error:
            raise WriteError(self.path, error) from None
        sync_folder(self.path.parent)
