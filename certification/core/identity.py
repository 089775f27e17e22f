"""Which spec and which file a result is about, so that every output says it the same way."""

from msgspec import Struct

from specs.model import Currency, Spec, Value
from specs.settings import overrides_of


class SpecIdentity(Struct, frozen=True):
    id: str
    title: str
    family: str
    currency: Currency
    sha256: str
    overrides: dict[str, Value]


class FileIdentity(Struct, frozen=True):
    name: str
    bytes: int
    sha256: str


def identity(spec: Spec) -> SpecIdentity:
    return SpecIdentity(
        spec.id, spec.title, spec.family, spec.currency, spec.sha256(), overrides_of(spec)
    )
