"""Honest data from a supplier, of which there is too little to pass a clause."""

import random
from pathlib import Path

from certification.certify.enough_data import enough_data
from certification.certify.supplied import Inputs, Supplied
from certification.core.progress import quietly
from certification.core.workers import Workers
from game.cards import deck_with, show_cards
from specs.standard import load_standard
from tests.certification.audit.history.support import honest, written
from tests.certification.certify.checks.planted_files import saved_as
from tests.planting import planted
from tests.support import spec


def amounts(name, **files):
    Path("evidence").mkdir(exist_ok=True)
    supplied = Supplied({name: spec(name)}, Path("evidence"), Workers(), quietly)
    supplied.examine(Inputs(**files), use_cache=True, solve=False)
    found = supplied.findings[name]
    return enough_data(spec(name), load_standard(), found, supplied.audits.get(name))


def fair_deals(count, width=52):
    chance, deck = random.Random(1), deck_with(0)
    lines = (show_cards(tuple(chance.sample(deck, width))) for _ in range(count))
    return saved_as("deals.txt", "\n".join(lines).encode())


@planted(
    "history.deal.enough", "history.draws.enough", "history.double.enough", verdict="inconclusive"
)
def a_short_history():
    return amounts("deuces-wild", histories=[Path(written(honest("deuces-wild")))])


@planted("sample.cards.enough", verdict="inconclusive")
def a_thousand_decks():
    return amounts("jacks-or-better", rng_samples=fair_deals(1_000))


@planted("sample.bits.enough", verdict="inconclusive")
def too_few_bits_to_show_a_mersenne_twister():
    bits = saved_as("bits.bin", random.Random(1).randbytes(125_000))
    return amounts("jacks-or-better", rng_samples=bits)
