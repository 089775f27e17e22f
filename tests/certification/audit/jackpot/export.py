"""The rows of a simulated meter, and their audit."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from certification.audit.jackpot.check import audit_meters
from certification.audit.jackpot.faults import Faults
from certification.audit.jackpot.rounds import UNNAMED, History, MeterRounds
from certification.audit.jackpot.thresholds import WINDOW
from certification.audit.settling.fault_store import MOST_ITEMISED
from certification.core.scratch import scratch_space
from tests.support import spec


@dataclass(frozen=True)
class Export:
    """In the order of its files. `MeterRounds` and `History` say what the fields mean."""

    staked_minor: np.ndarray
    reading_minor: np.ndarray
    slack_minor: np.ndarray
    award_minor: np.ndarray
    void: np.ndarray
    forced: np.ndarray
    readable: np.ndarray
    in_doubt: np.ndarray
    repeated: np.ndarray
    currency: np.ndarray
    meter: np.ndarray
    player: np.ndarray
    instant: np.ndarray
    id_order: np.ndarray
    """The rows, sorted by their ids."""
    ids_missing: np.ndarray
    ids_are_numbered: bool
    ids_are_one_series: bool
    ids_are_shared: bool
    rows_lost: int
    is_an_extract: bool


def audited(export, most_faults=MOST_ITEMISED, window=WINDOW):
    """A fault names its row in the export."""
    rows = np.arange(len(export.void))
    own = {name: x for name, x in vars(export).items() if name in dir(MeterRounds)}
    del own["currency"], own["player"]
    own |= {"row": rows, "place": rows, "id_key": np.argsort(export.id_order)}
    own |= {"currency_place": export.currency, "player_name": _names(export.player)}
    rounds = MeterRounds.of(own | {"meter_name": _names(export.meter).fill_null("")})
    history = History(*(getattr(export, name) for name in History._fields))
    with scratch_space() as scratch:
        in_order = rounds[export.id_order] if export.ids_are_numbered else rounds
        return audit_meters(
            spec("deuces-wild"), [in_order], history, scratch, Faults(most_faults), window
        )


def _names(codes):
    return pa.array(codes, mask=codes == UNNAMED).cast(pa.large_string())
