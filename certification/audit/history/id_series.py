"""What the ids of a whole history were found to be."""

from typing import NamedTuple


class IdSeries(NamedTuple):
    are_numbered: bool
    """Whether they count up, and so may give an order and show a missing round."""
    are_one_series: bool
    are_shared: bool
    """Whether other games take their ids from the same series."""
    rows_lost: int
    """Rows that were given and never read, any of which could fill a gap."""
