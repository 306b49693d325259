"""A row with a count gives what its cases give when they are written out."""

import numpy as np
import pandas as pd
import pytest

import reporter
from tests.data import TASKS, close, difference, estimate, predictions, values


def both(task, most, **more):
    table = predictions(task, 120, decimals=2).assign(n=np.random.default_rng(0).integers(0, most, 120), **more)
    return table, table.loc[table.index.repeat(table.n)].drop(columns="n").reset_index(drop=True)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(("most", "options"), [(6, {}), (3000, {}), (30, {"weight": "w"}), (30, {"cluster": "shop"})])
def test_as_the_rows_written_out(task, most, options):
    table, written = both(task, most, w=np.arange(120) % 3 + 1.0, shop=np.arange(120) // 2)
    counted, plain = reporter.compare(table, count="n", **options), reporter.compare(written, **options)
    assert (counted.comparison.rows, values(counted)) == (len(written), close(values(plain)))
    ours, theirs = (difference(each, plain.verdict.metric) for each in (counted, plain))
    assert (ours.test, ours.low, ours.high) == (theirs.test, pytest.approx(theirs.low), pytest.approx(theirs.high))
    # Up to 1,000 cases, each is left out in turn. More are dealt into groups at random.
    widths = [(each.metrics.high - each.metrics.low).fillna(0).tolist() for each in (counted, plain)]
    assert widths[0] == pytest.approx(widths[1], rel=1e-6 if len(written) <= 1000 else 0.15)


def test_billions_of_cases_take_no_more_room():
    table = pd.DataFrame({"actual": [0, 0, 1, 1], "pred": [0, 1, 0, 1], "count": np.array([7, 1, 1, 3]) * 10**9})
    row = estimate(reporter.compare(table, count="count"), "pred", "accuracy")
    assert row.high - row.low == pytest.approx(2 * 1.96 * np.sqrt(10 / 12 * 2 / 12 / 12e9), rel=1e-3)


def test_an_aggregated_table_is_asked_about_and_a_feature_is_not():
    table = pd.DataFrame({"actual": [0, 0, 1, 1], "pred": [0, 1, 0, 1], "Freq": [70, 10, 12, 30]})
    with pytest.raises(reporter.InputError, match='--count "Freq"'):
        reporter.compare(table)
    assert reporter.compare(predictions("binary").assign(count=np.arange(300) % 7)).comparison.rows == 300


@pytest.mark.parametrize("cell", [-1, 2.5, None])
def test_a_count_is_a_whole_number(cell):
    with pytest.raises(reporter.InputError, match="is no count"):
        reporter.compare(predictions("binary", 4).assign(n=[1, 2, 3, cell]), count="n")


@pytest.mark.parametrize("more", [{"fold": np.arange(120) % 30}, {"store_id": np.arange(120)}])
def test_folds_and_ids_count_the_cases(more):
    table, written = both("regression", 8, **more)
    assert reporter.compare(table, count="n").verdict.low == pytest.approx(
        reporter.compare(written).verdict.low, rel=0.02
    )
