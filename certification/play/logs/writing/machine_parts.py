"""The parts of a gaming machine that can go wrong, so that a drill can make one do so."""

from certification.play.logs.format.records import Shown
from game.card_source import CardSource
from game.money import Books


class MachineParts:
    """One in good order. A session checks what each part gives back."""

    def cards(self, source: CardSource) -> CardSource:
        return source

    def loaded_spec(self, spec_sha256: str) -> str:
        return spec_sha256

    def wallets(self, books: Books) -> Books:
        return books

    def screen(self, shown: Shown) -> Shown:
        return shown
