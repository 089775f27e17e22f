import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from certification.audit.settling.origins import NO_NUMBER, NUMBER, origins_of
from certification.ingest.cell_batch import CellBatch, texts_of

IDS = st.lists(st.sampled_from(["0", "7", "1234567890", "a", "é", "-", ":", "/"])).map("".join)


@given(st.lists(IDS, max_size=6))
def test_an_id_is_divided_at_the_last_eighteen_digits_of_its_last_number(ids):
    cells = CellBatch.at(np.arange(len(ids)), {"round_id": texts_of(ids)})
    origins = origins_of(cells, np.ones(len(ids), np.bool_))
    for text, series, number in zip(ids, origins["series"], origins["number"], strict=True):
        parts = re.fullmatch("(.*?)([0-9]{1,18})([^0-9]*)", text[:200])
        expected = (parts[1] + NUMBER + parts[3], int(parts[2])) if parts else (text, NO_NUMBER)
        assert (series.as_py(), number) == expected
