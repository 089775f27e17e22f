from certification.core.progress import WholeRun


def test_a_whole_run_s_progress_never_goes_back():
    told = []
    progress = WholeRun(lambda stage, done, total: told.append((stage, done / total)))
    progress.next_part(40)
    progress("Solving", 1, 2)
    progress("Logging", 0, 1)
    progress.next_part(60)
    progress("Testing", 1, 3)
    assert told == [("Solving", 0.2), ("Logging", 0.2), ("Testing", 0.6)]
