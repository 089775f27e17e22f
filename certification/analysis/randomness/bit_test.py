"""The battery on files of bits."""

from collections.abc import Iterator
from operator import call

from certification.analysis.randomness.bit_streams import BitStreams, Job
from certification.analysis.randomness.decision import judged
from certification.analysis.randomness.sample_files import SampleFiles
from certification.analysis.randomness.summary import of_bits, tell_of_stretch
from certification.core.results.battery import SampleResult
from certification.core.wording import listed
from certification.core.workers import Workers
from certification.ingest.bit_samples import ENCODING_NAMES, bits_of
from rng.battery.bits.sample import results_of


def judge_bits(files: SampleFiles, nist: bool, workers: Workers) -> SampleResult:
    streams = BitStreams(files.count, nist)

    def jobs() -> Iterator[Job]:
        for number, source in enumerate(files):
            for bits in bits_of(source, files.encodings[number] or "raw"):
                files.report("Testing bits")
                yield from streams.add(number, bits)
        yield from streams.finish()

    def place(bit: int) -> str:
        file = 0
        while bit >= streams.lengths[file]:
            bit -= streams.lengths[file]
            file += 1
        return f"bit {bit + 1:,} of {files.names[file]}"

    results = results_of(workers.map(call, jobs(), threads=True))
    how = listed(dict.fromkeys(ENCODING_NAMES[each] for each in files.encodings if each))
    result = of_bits(judged(results), sum(streams.lengths), how, nist)
    for each in results:
        if each.stretch:
            first, second, length = each.stretch
            words = f"The {length:,} bits from {place(first)} come again from {place(second)}."
            tell_of_stretch(result, each.id, words)
    return result
