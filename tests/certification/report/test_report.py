"""The report as a regulator reads it."""

import hashlib
import json
import re
from io import BytesIO
from pathlib import Path

import msgspec
import pytest
from PIL import Image
from pypdf import PdfReader

from certification.certify import pipeline
from certification.certify.evidence.details import details_from, logo_png
from certification.certify.evidence.drawing import pdf_of
from certification.certify.supplied import Inputs
from certification.core.vocabulary import Vocabulary
from certification.report.game_view import views_of
from specs.errors import InputError
from tests.certification.audit.history.support import honest, written
from tests.support import spec


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    Image.new("RGBA", (900, 300), (0, 0, 200, 128)).save(folder / "logo.png")
    (folder / "game").mkdir()
    (folder / "game" / "server.jar").write_bytes(b"abc")
    (folder / "lab.toml").write_text(
        'laboratory = "Test lab"\nauthor = "Head of testing"\nsupplier = "Test studio"\n'
        'reference = "TL-17"\naccreditation = "ISO/IEC 17025, 1234"\nlogo = "logo.png"\n'
    )
    details = details_from(folder / "lab.toml", [folder / "game"], game_version="2.4.1")
    rows = honest("deuces-wild")
    rows[3]["paid"] = "99"
    inputs = Inputs(histories=[Path(written(rows, folder / "history.csv"))])
    options = pipeline.CertifyOptions(details=details, inputs=inputs, seed="report", quick=True)
    results = pipeline.certify([spec("deuces-wild")], folder / "out", options)
    return results, PdfReader(folder / "out" / "report.pdf")


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in pdf.pages]


def body_of(pdf):
    pages = pages_of(pdf)
    return pages[: next(n for n, x in enumerate(pages) if n > 1 and "Annex A. The" in x)]


@pytest.mark.slow
def test_the_first_page_stands_alone(made):
    first = pages_of(made[1])[0]
    for words in (
        *("Multi-hand Deuces Wild, version 2.4.1", "GLI-19 v3.0", "FAIL", "95.96%", "105.88%"),
        *("60 rounds of the supplier's history", "Not tested", "Head of testing", "Test studio"),
        "ISO/IEC 17025, 1234",
    ):
        assert words in first
    assert len(made[1].pages[0].images) == 1
    assert all("TL-17" in page for page in pages_of(made[1]))


def test_the_body_is_short_and_in_the_game_s_own_words(made):
    body = body_of(made[1])
    assert len(body) <= 2 + 7
    text = " ".join(body)
    assert re.findall(r"\w*_\w*", text) == []
    assert "£4,000.00" in text
    assert "the supplier's word" in text
    assert f"game/server.jar 3 {hashlib.sha256(b'abc').hexdigest()}" in text


def test_each_failure_is_told_once(made):
    text = " ".join(pages_of(made[1]))
    for words in ("double returns 105.88%", "pay table is missing", "a caption lets", "£99.00"):
        assert text.count(words) == 1, words


def test_the_file_is_dated_as_the_report_is(made):
    results, pdf = made
    assert f"{pdf.metadata.creation_date:%Y-%m-%dT%H:%M:%SZ}" == results.created


@pytest.mark.parametrize(
    ("extent", "label"),
    [("rules_only", "PASS ON THE RULES ONLY"), ("partial", "PASS IN PART"), ("complete", "PASS")],
)
def test_only_a_pass_of_every_clause_is_a_plain_pass(made, extent, label):
    results = made[0]
    game = msgspec.structs.replace(results.games[0], verdict="pass", extent=extent)
    (view,) = views_of(msgspec.structs.replace(results, games=[game]))
    assert view.label == label
    assert ("no pass of the" in view.conclusion) == (extent != "complete")


@pytest.mark.slow
def test_the_first_page_stays_one_page_for_many_games(made):
    stored = json.loads(msgspec.json.encode(made[0]))
    stored["games"] *= 4
    stored["laboratory"] = "A long address\n" * 5
    assert "Contents" in pages_of(PdfReader(BytesIO(pdf_of(json.dumps(stored).encode()))))[1]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("So base.four_deuces was assumed.", "So four deuces was assumed."),
        ("double_count_max is 5.", "The most doubles in a round is 5."),
        ("On the assumed jackpot_floor_minor.", "On the assumed jackpot's starting value."),
        ("Try --set double_tie=push.", None),
        ("At $.limits.price_max_minor in four_deuces.csv or `hands_max`.", None),
        ("The column player_id.", None),
    ],
)
def test_ids_become_words_unless_they_are_to_be_typed(text, plain):
    assert Vocabulary.of(spec("deuces-wild")).plain(text) == (plain or text)


@pytest.mark.parametrize(
    ("content", "words"),
    [("laboratory = " + "[" * 5_000, "nested deeper"), ("author = " + "9" * 5_000, "thousands")],
    ids=["deep", "huge"],
)
def test_a_config_file_past_a_limit_is_refused(tmp_path, content, words):
    (tmp_path / "lab.toml").write_text(content)
    with pytest.raises(InputError, match=words):
        details_from(tmp_path / "lab.toml")


def test_a_logo_or_a_build_that_cannot_be_read_is_refused(tmp_path):
    (tmp_path / "logo.png").write_text("<svg/>")
    with pytest.raises(InputError, match="PNG or JPEG"):
        logo_png(tmp_path / "logo.png")
    with pytest.raises(InputError, match="no such file"):
        details_from(None, [tmp_path / "absent.jar"])
