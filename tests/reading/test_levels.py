"""The order of a segment's levels, and the periods of a time column."""

import random

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.reading.ordering import natural_order
from tests.data import predictions


@pytest.mark.parametrize(
    "levels",
    [
        "AAA|AA+|AA|AA-|A|BBB|BB|B|CCC|D|NR",
        "Aaa|Aa1|Aa3|A1|Baa2|Ba1|B3|Caa1|Ca|C",
        "A1|A2|B1|G5",
        "<=25|26-35|36-100|101+|unknown",
        "under 30|30 to 50|over 50",
        "(-inf, -5.0]|(-5.0, 0.5]|(0.5, 10.0]|(10.0, inf]",
        "<$10k|$10k-$50k|$50k-$1m|>$1m",
        "0-999|1,000-9,999|10,000+",
        "20歳未満|20〜39歳|40歳以上",
        "Very low|Low|Medium|High",
        "Mon|Tue|Sun",
        "east|North|store 2|store 10",
    ],
)
def test_natural_order(levels):
    ordered = levels.split("|")
    assert natural_order(random.Random(0).sample(ordered, len(ordered))) == ordered


def periods(times):
    table = predictions("regression", 2 * len(times), "a").assign(when=np.repeat(times, 2))
    return [level.name for level in reporter.compare(table, time="when").comparison.segments[0].levels]


@pytest.mark.parametrize(
    ("times", "count", "first"),
    [
        (pd.period_range("2022-01", periods=36, freq="M").astype(str), 36, "2022-01"),
        (pd.period_range("2022-01", periods=36, freq="M").strftime("%Y-%m-") + "15", 36, "2022-01-15"),
        (pd.date_range("2022-02", periods=36, freq="MS") - pd.Timedelta(days=1), 36, "2022-01"),
        ([202201 + 100 * (n // 12) + n % 12 for n in range(36)], 36, "202201"),
        (["2023Q3", "2023Q4", "2024Q1"], 3, "2023 Q3"),
        (["Mar", "Jan", "Feb"], 3, "Jan"),
        (["January", "February", "March"], 3, "Jan"),
        (["09:30", "10:00", "10:30"], 3, "09:30"),
        (pd.date_range("2022-01-01", "2024-12-31"), 36, "2022-01"),
        (pd.date_range("2024-01-01", periods=140), 20, "2024-W01"),
        (pd.date_range("2024-01-01", periods=366).strftime("%Y%m%d").astype(int), 12, "2024-01"),
    ],
)
def test_given_periods_stay_and_dates_make_calendar_ones(times, count, first):
    found = periods(times)
    assert (len(found), found[0]) == (count, first)
