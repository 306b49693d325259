import pandas as pd
import pytest

import reporter
from reporter.reading.formats.grid import Hints
from reporter.reading.sources import open_locally
from reporter.reading.table.times import time_format_of


def format_with_one(cell):
    table = open_locally(pd.DataFrame({"day": ["01/02/2024"] * 100_000 + [cell]}), "table", Hints())
    assert cell not in table.sample_cells("day").to_pylist()
    return time_format_of(table, "day", None).form


def test_a_cell_outside_the_sample_settles_the_format_or_is_refused():
    assert (format_with_one("13/02/2024"), format_with_one("02/13/2024")) == ("%d-%m-%Y", "%m-%d-%Y")
    with pytest.raises(reporter.InputError, match="written in one way"):
        format_with_one("soon")
