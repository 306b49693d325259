"""What reading asks of a table, whether it is in memory or on Spark."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from msgspec import Struct, field

from reporter import limits
from reporter.errors import InputError, listed, quoted
from reporter.reading.names import folded, squashed
from reporter.reading.table.cells import Cells, Column
from reporter.reading.table.keys import Key
from reporter.reading.table.profile import Profile
from reporter.reading.table.sample import Sample
from reporter.summaries.batch import Array, Batch
from reporter.summaries.rows import Rows
from reporter.wording import Phrase

Total = TypeVar("Total")
Decode = Callable[[dict[str, Column]], tuple[Batch, Total]]
# A hidden column: each row's line in its file, 0 where that is unknown, and null after a join where the file lacks it.
LINE = "__line__"
HEAD_ROWS, SAMPLE_ROWS = 300, 2_000


class Origin(Struct):
    name: str
    form: str
    sha256: Callable[[], str | None] = lambda: None
    decimal: str | None = "point"
    unit: str = "row"
    first_line: int = 1
    has_header: bool = True
    skipped: list[Phrase] = field(default_factory=list)
    remarks: list[Phrase] = field(default_factory=list)
    repeated_names: set[str] = field(default_factory=set)
    withheld: set[str] = field(default_factory=set)  # features, of which no row may leave Spark

    def name_columns(self, header: Sequence[str]) -> list[str]:
        """Distinct names for the header's cells, without padding."""
        if len(header) > limits.COLUMNS:
            raise InputError(
                f"{self.name} has {len(header):,} columns, and the limit is {limits.COLUMNS:,}. "
                "Save the true values and the predictions without the other columns."
            )
        if len(longest := max(header, key=len, default="")) > limits.NAME_LENGTH:
            raise InputError(
                f"{self.name} has a column whose name is {len(longest):,} characters long, and the limit is "
                f"{limits.NAME_LENGTH:,}: {quoted(longest)}. Shorten it, or check the quotes in the header."
            )
        names: dict[str, None] = {}
        for place, cell in enumerate(header):
            name = cell.strip() or f"Unnamed: {place}"
            if name in names and cell.strip() and not name.startswith("Unnamed: "):
                self.repeated_names |= {name, f"{name}.{place}"}
            names[f"{name}.{place}" if name in names else name] = None
        return list(names)


class Repeat(Struct, frozen=True):
    key: str
    count: int
    lines: list[int]


def joined_name(source: int, column: str) -> str:
    return f"{source}:{column}"


class Table(ABC):
    def __init__(self, origin: Origin, columns: list[str]) -> None:
        self.origin, self.columns = origin, columns
        self._profiles: dict[str, Profile] = {}
        self._samples: dict[str, Sample] = {}

    @property
    @abstractmethod
    def rows(self) -> int: ...

    @abstractmethod
    def total(self, columns: Sequence[str], job: Callable[[Cells], Total]) -> Total:
        """Run the job on batches of these columns, and merge what it returns."""

    @abstractmethod
    def head(self) -> Cells:
        """A few hundred rows of every column, at little cost."""

    @abstractmethod
    def sample_cells(self, column: str) -> Column:
        """Up to `SAMPLE_ROWS` rows from all over the table; the same rows for every column."""

    @abstractmethod
    def where(self, columns: Sequence[str], keeps: Callable[[Cells], Array]) -> Self:
        """The rows that a function of these columns keeps."""

    @abstractmethod
    def unpack(self, packed: Sequence[str], names: list[str], unpacking: Callable[[Cells], Cells]) -> Self:
        """With new columns in the place of the packed ones."""

    @abstractmethod
    def distinct(self, column: str) -> tuple[int, int]:
        """How many rows have an id in this column, and how many different ids there are."""

    @classmethod
    @abstractmethod
    def repeats(cls, tables: Sequence[Any], keys: Sequence[Key]) -> list[Repeat | None]:
        """For each table, an empty key, else one that several rows have, else None."""

    @classmethod
    @abstractmethod
    def join(cls, tables: Sequence[Any], columns: Sequence[Sequence[str]], keys: Sequence[Key]) -> Self:
        """All rows of all tables, side by side under `joined_name`s: by keys that do not repeat, or by row order."""

    @abstractmethod
    def decode(self, decoder: Decode[Total]) -> tuple[Rows, Total]:
        """Hand the rows to the summaries. The table is not used afterwards."""

    @property
    def name(self) -> str:
        return self.origin.name

    def profiles(self, columns: Sequence[str]) -> list[Profile]:
        if new := [name for name in dict.fromkeys(columns) if name not in self._profiles]:
            self._profiles |= self.total(new, partial(_profiles, self.origin.decimal))
        return [self._profiles[name] for name in columns]

    def profile(self, column: str) -> Profile:
        return self.profiles([column])[0]

    def sample(self, column: str) -> Sample:
        if column not in self._samples:
            self._samples[column] = Sample(self.sample_cells(column), self.origin.decimal)
        return self._samples[column]

    def _unpacked_columns(self, packed: Sequence[str], names: list[str]) -> list[str]:
        at = self.columns.index(packed[0])
        before, after = (
            [name for name in part if name not in packed] for part in (self.columns[:at], self.columns[at:])
        )
        return [*before, *names, *after]

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case and with any gaps between its words."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if squashed(column) == squashed(name)]
        return min(alike, key=lambda column: folded(column) != folded(name), default=None)

    def lacks(self, name: str, option: str) -> InputError:
        return InputError(
            f"{self.name} has no column {quoted(name)}, which {option} names. Its columns are {listed(self.columns)}."
        )


def _profiles(decimal: str | None, cells: Cells) -> dict[str, Profile]:
    return {name: Profile.of(column, decimal) for name, column in cells.items()}
