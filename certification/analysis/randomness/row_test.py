"""The battery on files of decks or draws."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import call

import numpy as np

from certification.analysis.randomness.bit_streams import BitStreams, Job
from certification.analysis.randomness.decision import judged
from certification.analysis.randomness.sample_files import SampleFiles
from certification.analysis.randomness.summary import add_words, of_rows, tell_of_stretch
from certification.core.results.battery import SampleResult
from certification.core.wording import counted
from certification.core.workers import Workers
from certification.ingest.draw_format import DrawFormat
from certification.ingest.draw_samples import DrawBatch, DrawReader
from rng.battery.bits import sample as bits
from rng.battery.bits.openings import OpeningTests
from rng.battery.draws import sample as draws
from rng.battery.draws import stretches
from rng.battery.draws.form import Form
from rng.battery.result import Result
from rng.battery.stretch import RepeatedStretch
from rng.battery.tails import Array

Done = draws.Tally | bits.Examined | OpeningTests


def judge_rows(
    files: SampleFiles, draw_format: DrawFormat, nist: bool, workers: Workers
) -> SampleResult:
    reader = DrawReader(files, draw_format, files.account, several=files.count > 1)
    form = reader.form
    streams, kept = BitStreams(files.count, nist, form.word_bits), _Kept(form)

    def jobs() -> Iterator[Callable[[], Done]]:
        for number, batch in enumerate(reader.batches()):
            files.report("Reading and testing")
            kept.add(batch)
            yield partial(draws.tally_batch, batch.rows, form, number)
            if form.word_bits:
                yield from _as_bits(batch, form.word_bits, reader.low, streams)
        yield from streams.finish()

    tally, examined = draws.Tally(form), []
    for done in workers.map(call, jobs(), threads=True):
        if isinstance(done, draws.Tally):
            tally.add(done)
        else:
            examined.append(done)
    of_draws = [*draws.results_of(tally), *kept.results()]
    of_words = bits.results_of(examined, form.word_bits) if examined else []
    # Both batteries have a test of runs.
    of_words = [replace(x, id="runs_of_bits") if x.id == "runs" else x for x in of_words]

    tests = judged(of_draws + of_words)
    result = of_rows(
        tests[: len(of_draws)], reader.format, form, reader.low, tally.rows, reader.faults
    )
    result.notes[:0] = reader.notes
    if of_words:
        add_words(result, tests[len(of_draws) :], form, nist)
    for each in of_draws:
        if each.stretch:
            tell_of_stretch(result, each.id, kept.in_words(each.stretch, files.names))
    return result


def _as_bits(batch: DrawBatch, word_bits: int, low: int, streams: BitStreams) -> Iterator[Job]:
    words = batch.rows.astype(np.uint64)
    if low == -(2 ** (word_bits - 1)):  # Signed words are in two's complement.
        words ^= np.uint64(-low)
    for file in np.unique(batch.files).tolist():
        as_bytes = words[batch.files == file].astype(">u8").view(np.uint8).reshape(-1, 8)
        yield from streams.add(file, np.unpackbits(as_bytes, axis=1)[:, -word_bits:].ravel())


class _Kept:
    """As much of a sample as a repeated stretch is sought in, and where each row stood."""

    def __init__(self, form: Form) -> None:
        self._form, self._per_row = form, stretches.items_per_row(form)
        self._items: list[Array] = []
        self._files: list[Array] = []
        self._lines: list[Array] = []
        self._rows = 0

    def add(self, batch: DrawBatch) -> None:
        if self._rows * self._per_row < stretches.MAX_ITEMS:
            self._items.append(stretches.items_of(batch.rows, self._form))
            self._files.append(batch.files)
            self._lines.append(batch.lines)
            self._rows += len(batch.rows)

    def results(self) -> list[Result]:
        if not self._items:
            return []
        return [stretches.repeated_stretch(np.concatenate(self._items), self._form)]

    def in_words(self, stretch: RepeatedStretch, names: list[str]) -> str:
        files, lines = np.concatenate(self._files), np.concatenate(self._lines)
        rows = stretch.first // self._per_row, stretch.second // self._per_row
        first, second = (f"line {lines[row]:,} of {names[files[row]]}" for row in rows)
        what = counted(stretch.length, "number" if self._per_row == self._form.width else "line")
        return f"A stretch of {what} from {first} comes again from {second}."
