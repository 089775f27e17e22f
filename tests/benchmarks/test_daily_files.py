"""The months that the benchmarks time are as honest, or as wrong, as they are said to be."""

import pytest
from pyarrow import csv, parquet

from tests.benchmarks.daily_files import DAYS, Month
from tests.certification.audit.history.support import message_of

pytestmark = pytest.mark.slow


def test_an_honest_month_passes_with_its_meter_and_its_awards(cardcert, tmp_path):
    paths = Month("deuces-wild", 60_001, records_the_meter=True).write(tmp_path, ("csv", "parquet"))
    result = cardcert("audit", "deuces-wild", *paths["csv"], "--json").json
    assert (result["verdict"], result["rounds"], len(result["files"])) == ("pass", 60_001, DAYS)
    assert "between 60,000 pairs" in message_of(result, "meter")
    assert "jackpot.reset" not in result["coverage"]["rules"]["not_exercised"]
    as_text, typed = csv.read_csv(paths["csv"][-1]), parquet.read_table(paths["parquet"][-1])
    assert as_text["final"].to_pylist() == typed["final"].to_pylist()


def test_an_overpaid_month_is_wrong_in_every_round(cardcert, tmp_path):
    paths = Month("three-card-poker", 300, overpaid_minor=7).write(tmp_path, ("csv",))
    result = cardcert("audit", "three-card-poker", *paths["csv"], "--json").json
    assert (result["verdict"], result["overpaid_minor"]) == ("fail", 300 * 7)
