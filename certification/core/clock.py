"""The time that a document is dated with."""

import os
from datetime import UTC, datetime

from specs.errors import InputError


def now() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(
            "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970."
        ) from None
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
