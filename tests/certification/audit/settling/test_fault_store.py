from certification.audit.settling.fault_store import FaultGroup, FaultStore, Placed
from certification.core.interface.recording import Fault


def test_counted_faults_join_those_of_their_cause_that_name_no_rule():
    store = FaultStore()
    faults = [Fault("paid", "wager.ante", "", "", 5), Fault("staked", "", "", "", -2)]
    store.add_faults(Placed(row, 0, row + 2, str(row), x) for row, x in enumerate(faults))
    store.add_count("paid", 7, over_minor=30, under_minor=4)
    store.add_count("staked", 2)
    store.add_count("refund", 0)
    assert store.groups() == [
        FaultGroup("paid", "", 7, 30, 4, counted=7),
        FaultGroup("staked", "", 3, 0, 2, counted=2),
        FaultGroup("paid", "wager.ante", 1, 5, 0),
    ]
