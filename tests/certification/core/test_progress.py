from certification.cli.terminal import progress_in_lines
from certification.core.progress import TimeLeft, WholeRun


def test_a_whole_run_s_progress_never_goes_back():
    told = []
    progress = WholeRun(lambda stage, done, total: told.append((stage, done / total)))
    progress.next_part(40)
    progress("Solving", 1, 2)
    progress("Logging", 0, 1)
    progress.next_part(60)
    progress("Testing", 1, 3)
    assert told == [("Solving", 0.2), ("Logging", 0.2), ("Testing", 0.6)]


def test_the_time_left_follows_the_pace_of_the_count_in_hand():
    now = 0
    time_left = TimeLeft(lambda: now)
    assert time_left.in_words(0, 100) == ""
    now = 60
    assert time_left.in_words(20, 100) == "20%, about 4 minutes left"
    assert time_left.in_words(0, 100) == ""
    now = 70
    assert time_left.in_words(25, 100) == "25%, about 30 seconds left"


def test_off_a_terminal_a_long_run_gets_a_line_now_and_then(capsys):
    now = 0
    progress = progress_in_lines(lambda: now)
    for file in range(3_000):
        now = file / 40
        progress("Auditing", file, 3_000)
    assert capsys.readouterr().err.splitlines() == [
        "Auditing...",
        "Auditing: 40%, about 45 seconds left",
        "Auditing: 80%, about 15 seconds left",
    ]
