"""A time column's steps as the periods that get results of their own."""

from contextlib import suppress
from datetime import datetime

import numpy as np

from reporter import formatting
from reporter.reading.table.times import ISO, NUMBER, TimeFormat
from reporter.summaries.batch import Array

MOST_GIVEN, MOST_GIVEN_IF_FULL, FULL_ROWS = 60, 120, 20  # steps that stay periods, and the rows of a full one
MOST_MADE, RUNS_OF_NUMBERS = 40, 12
TO_MONDAY = np.timedelta64(3, "D")  # numpy's weeks start on a Thursday


def periods_of(steps: Array, written: TimeFormat, rows: int) -> tuple[list[str], Array]:
    """The periods' names, and each ascending step's period. Few steps are the user's own periods, and stay."""
    stay = len(steps) <= (MOST_GIVEN_IF_FULL if rows >= FULL_ROWS * len(steps) else MOST_GIVEN)
    moments = _as_dates(steps) if written.form == NUMBER else steps.astype("datetime64[s]")
    if moments is None:
        period = np.arange(len(steps)) * (len(steps) if stay else RUNS_OF_NUMBERS) // len(steps)
        runs = np.split(steps, np.flatnonzero(np.diff(period)) + 1)
        return ["–".join(dict.fromkeys(formatting.plain(time) for time in run[[0, -1]])) for run in runs], period
    for unit in ("s", "m", "h", "D", "W", "M", "3M", "Y", "5Y", "50Y", "1000Y"):
        shift = TO_MONDAY * (unit == "W")
        starts, period = np.unique((moments + shift).astype(f"datetime64[{unit}]"), return_inverse=True)
        if stay or len(starts) <= MOST_MADE:
            break
    if unit == "W":
        return [f"{start:%G-W%V}" for start in starts.tolist()], period
    return _names(starts.astype("datetime64[s]"), written), period


def _as_dates(numbers: Array) -> Array | None:
    """Where all are written as 20240131."""
    if numbers[0] > 18e6 and numbers[-1] < 23e6 and not (numbers % 1).any():
        with suppress(ValueError):
            return np.array([datetime.strptime(f"{each:.0f}", "%Y%m%d") for each in numbers], "datetime64[s]")
    return None


def _names(starts: Array, written: TimeFormat) -> list[str]:
    """By the coarsest unit of which each is the first moment, or each the last day."""

    def all_mark(unit: str) -> bool:
        days_after = starts + np.timedelta64(1, "D")
        is_long = unit in ("Y", "3M", "M") and len(starts) > 1
        return any((each.astype(f"datetime64[{unit}]") == each).all() for each in (starts, days_after)[: 1 + is_long])

    if written.form not in (NUMBER, ISO) and "%y" not in written.form.lower():  # month names, or times of day
        names = [start.strftime(written.form) for start in starts.tolist()]
        if len(set(names)) == len(names):
            return names
    unit = next(each for each in ("Y", "3M", "M", "D", "m", "s") if all_mark(each))
    if unit == "3M":
        return [f"{start.year} Q{(start.month + 2) // 3}" for start in starts.tolist()]
    return [text.replace("T", " ") for text in np.datetime_as_string(starts, unit).tolist()]  # type: ignore[call-overload]
