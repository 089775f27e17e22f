"""Fair samples, and `rng test` on files that hold them."""

from pathlib import Path

import numpy as np

from game.cards import deck_with


def fair_bytes(count, seed=0):
    return np.random.default_rng(seed).bytes(count)


def balls(rows, size, width, seed=0):
    """Drawn without replacement, from 1."""
    drums = np.tile(np.arange(1, size + 1), (rows, 1))
    return np.random.default_rng(seed).permuted(drums, axis=1)[:, :width]


def decks(rows, width=52, seed=0):
    return np.array([card.name for card in deck_with(0)])[balls(rows, 52, width, seed) - 1]


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def run_on(cardcert, *contents, options="--json"):
    """The files are named a, b, c and so on."""
    names = "abcdefgh"[: len(contents)]
    for name, content in zip(names, contents, strict=True):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return cardcert("rng", "test", *names, *options.split())


def failed(run):
    return [test["id"] for test in run.json["tests"] if test["verdict"] == "fail"]
