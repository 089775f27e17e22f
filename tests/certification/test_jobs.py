"""Every solver takes its number of workers from the command or the function that asks for it."""

import pytest

from certification import api
from certification.core.workers import Workers
from tests.certification.audit.history.support import honest, written
from tests.support import spec

pytestmark = pytest.mark.slow


class SolveBegunError(BaseException):
    """Ends the work once its workers are known. No command would catch it."""


@pytest.fixture(autouse=True)
def solves_stop_at_their_workers(monkeypatch):
    share_out = Workers.map

    def stop_if_solving(workers, work, shards, **how):
        if ".maths." in getattr(work, "__module__", ""):
            raise SolveBegunError(workers.count)
        return share_out(workers, work, shards, **how)

    monkeypatch.setattr(Workers, "map", stop_if_solving)
    monkeypatch.setattr("certification.analysis.maths.cache.load", lambda inputs: None)
    monkeypatch.setattr("certification.families.table.maths.main_game._solutions", {})


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize(
    "command",
    [
        "math wild-five",
        "math caribbean-stud",
        "hand wild-five As Ks 10h 2c Jk",
        "simulate wild-five --rounds 10",
        "simulate caribbean-stud --rounds 10",
        "certify wild-five",
        "certify caribbean-stud",
        "monitor caribbean-stud totals.csv",
        "spec diff caribbean-stud let-it-ride",
    ],
)
def test_a_command_solves_with_its_jobs(command, jobs, cardcert, tmp_path):
    (tmp_path / "totals.csv").write_text(
        "period,stake,rounds,staked,paid\nJan 2026,5,100,900,800\n"
    )
    with pytest.raises(SolveBegunError, match=f"^{jobs}$"):
        cardcert(*command.split(), "--jobs", jobs)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_function_solves_with_its_jobs(jobs, tmp_path):
    game = spec("caribbean-stud")
    for call in (
        lambda: api.analyse(game, jobs=jobs),
        lambda: api.diff(game, spec("let-it-ride"), jobs=jobs),
        lambda: api.certify([game], tmp_path / "evidence", quick=True, jobs=jobs),
    ):
        with pytest.raises(SolveBegunError, match=f"^{jobs}$"):
            call()


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_audit_solves_with_its_jobs(jobs, tmp_path):
    history = written(honest("wild-five", 2_000), tmp_path / "history.csv")
    with pytest.raises(SolveBegunError, match=f"^{jobs}$"):
        api.audit(spec("wild-five"), history, jobs=jobs)
