"""Whatever is done to results.json, `report` and `verify` give a result or a clear refusal."""

import json
import random
import shutil
from pathlib import Path

import pytest

from certification.certify.evidence.drawing import pdf_of
from certification.report import certificate
from certification.report.blocks import Figure
from specs.errors import InputError
from tests.mutating import mutations
from tests.support import ROOT


@pytest.fixture
def results(cardcert):
    """Of two families, with a history, a sample and a log."""
    shutil.unpack_archive(ROOT / "tests" / "releases" / "1.0" / "evidence.zip", "evidence")
    return json.loads(Path("evidence/results.json").read_bytes())


def draw_the_figures(blocks, *_, **__):
    for block in blocks:
        draw_the_figures(getattr(block, "blocks", ()))
        if isinstance(block, Figure):
            block.draw(500)
    return b""


@pytest.mark.parametrize("count", [40, pytest.param(400, marks=pytest.mark.slow)])
def test_every_chapter_takes_mutated_results_or_they_are_refused(results, monkeypatch, count):
    # Typesetting takes most of the time and reads nothing of the results, so it is left out here.
    monkeypatch.setattr(certificate, "build_pdf", draw_the_figures)
    outcomes, tracebacks = set(), []
    for changed, how in mutations(results, random.Random(count), count):
        try:
            pdf_of(json.dumps(changed).encode())
            outcomes.add("drawn")
        except InputError as error:
            outcomes.add("refused")
            # A handler that dresses up a slip in our own code as a refusal is no better.
            if isinstance(error.__cause__, LookupError | TypeError | AttributeError):
                tracebacks.append(f"{how}: {error}")
        except Exception as error:
            tracebacks.append(f"{how}: {error!r}")
    assert (tracebacks, outcomes) == ([], {"drawn", "refused"})


@pytest.mark.slow
def test_the_commands_refuse_or_draw_and_never_verify(results, cardcert):
    for changed, how in mutations(results, random.Random("commands"), 2):
        Path("evidence/results.json").write_text(json.dumps(changed), "utf-8")
        run = cardcert("report", "evidence", "--overwrite")
        assert run.code == 0 or (run.code, "results.json" in run.err) == (2, True), (how, run.err)
        assert cardcert("verify", "evidence").code == 1, how


@pytest.mark.slow
def test_a_report_does_not_depend_on_the_environment_s_date(cardcert, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    cardcert("certify", "jacks-or-better", "--quick")
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    assert cardcert("verify", "cardcert-report").code == 0
