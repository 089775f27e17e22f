"""Which spec a result is about, so that every output says it the same way."""

from typing import Any

from specs.model import Spec
from specs.settings import overrides_of


def identity(spec: Spec) -> dict[str, Any]:
    return {
        "id": spec.id,
        "title": spec.title,
        "family": spec.family,
        "currency": {"code": spec.currency.code, "symbol": spec.currency.symbol},
        "sha256": spec.sha256(),
        "overrides": overrides_of(spec),
    }
