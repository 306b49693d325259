"""A Spark data frame as a table."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from pyspark.sql import DataFrame, functions
from pyspark.sql.types import DoubleType, IntegralType, StringType, StructField, StructType

from reporter.errors import InputError
from reporter.reading.table import cells
from reporter.reading.table.base import HEAD_ROWS, LINE, SAMPLE_ROWS, Decode, Origin, Repeat, Table, Total, joined_name
from reporter.reading.table.cells import Cells, Column
from reporter.reading.table.keys import Key
from reporter.reading.table.profile import Profile
from reporter.spark.rows import SparkRows
from reporter.spark.tree import spark_errors, summarise
from reporter.summaries.batch import Array

NARROW = 32  # columns

# Gives the columns asked for as c0, c1, ..., since Spark reads dots and backticks in a name as syntax.
Selector = Callable[[Sequence[str]], DataFrame]


def _numbered(frame: DataFrame) -> DataFrame:
    return frame.toDF(*(f"c{place}" for place in range(len(frame.columns))))


def _cells(names: Sequence[str], chunk: pa.Table) -> dict[str, Column]:
    return {name: cells.plain(column) for name, column in zip(names, chunk.columns, strict=True)}


def _range_of_distinct(chunk: Cells) -> tuple[tuple[int, int] | None]:
    (ids,) = chunk.values()
    values = np.sort(ids.to_numpy())
    return (None,) if ids.null_count or (values[1:] == values[:-1]).any() else ((int(values[0]), int(values[-1])),)


def _lie_apart(ranges: Sequence[tuple[int, int] | None]) -> bool:
    """Then no id repeats, which spares a shuffle. Most tables are stored in the order of their ids."""
    ordered = sorted(filter(None, ranges))
    return len(ordered) == len(ranges) and all(first[1] < second[0] for first, second in pairwise(ordered))


class SparkTable(Table):
    def __init__(self, origin: Origin, columns: list[str], select: Selector) -> None:
        super().__init__(origin, columns)
        self.select = select
        self._is_joined = False

    @classmethod
    def of(cls, origin: Origin, frame: DataFrame, names: list[str]) -> Self:
        frame = _numbered(frame)
        is_vector = [type(field.dataType).__name__ == "VectorUDT" for field in frame.schema.fields]
        places = {name: place for place, name in enumerate(names)}

        def column(place: int) -> functions.Column:
            if not is_vector[place]:
                return frame[place]
            from pyspark.ml.functions import vector_to_array

            # A missing vector would fail the whole job.
            return functions.when(frame[place].isNotNull(), vector_to_array(frame[place]))

        return cls(origin, names, lambda wanted: _numbered(frame.select(*(column(places[name]) for name in wanted))))

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its rows and its partitions."""
        places = self.select(self.columns[:1]).select(functions.spark_partition_id().alias("place"))
        with spark_errors(self.name):
            rows, last = places.agg(functions.count("*"), functions.max("place")).first()
        return rows, (last or 0) + 1

    @property
    def rows(self) -> int:
        return self.size[0]

    def total(self, columns: Sequence[str], job: Callable[[Cells], Total]) -> Total:
        names = list(dict.fromkeys(columns))
        with spark_errors(self.name):
            return summarise(self.select(names), self.size[1], lambda chunk, _: {0: job(_cells(names, chunk))})[0]

    @cached_property
    def _sample(self) -> Cells:
        """The only rows that reach the driver. They show what the columns are, and no figure comes from them."""
        share = min(1.0, 1.1 * SAMPLE_ROWS / max(self.rows, 1))
        names = [name for name in self.columns if name not in self.origin.withheld]
        frame = self.select(names).sample(share, seed=0).limit(SAMPLE_ROWS)
        with spark_errors(self.name):
            chunks = summarise(frame, 1, lambda chunk, seed: {0: {seed: chunk}}).get(0, {})
        if not chunks:
            return dict.fromkeys(self.columns, pa.array([], pa.string()))
        rows = pa.concat_tables(chunks.values())
        return dict.fromkeys(self.columns, pa.nulls(len(rows), pa.string())) | _cells(names, rows)

    def head(self) -> Cells:
        return {name: column.slice(0, HEAD_ROWS) for name, column in self._sample.items()}

    def sample_cells(self, column: str) -> Column:
        return cells.single(self._sample[column])

    def where(self, columns: Sequence[str], keeps: Callable[[Cells], Array]) -> Self:
        def select(wanted: Sequence[str]) -> DataFrame:
            frame, width = self.select([*wanted, *columns]), len(wanted)

            def kept(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
                for batch in batches:
                    yield batch.filter(keeps(_cells(columns, batch.select(range(width, batch.num_columns)))))

            return frame.mapInArrow(kept, frame.schema).drop(*frame.columns[width:])

        return type(self)(replace(self.origin), self.columns, select)

    def unpack(self, packed: Sequence[str], names: list[str], unpacking: Callable[[Cells], Cells]) -> Self:
        is_text = {name: cells.is_text(column) for name, column in unpacking(self.head()).items()}

        def select(wanted: Sequence[str]) -> DataFrame:
            if not (new := [name for name in wanted if name in names]):
                return self.select(wanted)
            old = [*(name for name in wanted if name not in names), *packed]
            frame = self.select(old)
            kinds = dict(zip(old, (field.dataType for field in frame.schema.fields), strict=True))
            kinds |= {name: StringType() if is_text[name] else DoubleType() for name in new}

            def unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
                for batch in batches:
                    parts = unpacking(_cells(old, batch))
                    own = dict(zip(old, batch.columns, strict=True))
                    own |= {name: parts[name].cast(pa.string() if is_text[name] else pa.float64()) for name in new}
                    yield pa.record_batch([own[name] for name in wanted], [f"c{n}" for n in range(len(wanted))])

            return frame.mapInArrow(
                unpacked, StructType([StructField(f"c{n}", kinds[c]) for n, c in enumerate(wanted)])
            )

        table = type(self)(self.origin, self._unpacked_columns(packed, names), select)
        table.size = self.size
        return table

    def _has_whole_key(self, key: Key) -> bool:
        return len(key.columns) == 1 and isinstance(self.select(key.columns).schema[0].dataType, IntegralType)

    def _keyed(self, key: Key, columns: Sequence[str], is_whole: bool) -> DataFrame:
        """The columns, and then a column `key`. Whole numbers are left as they are, which Spark compares faster."""
        frame, width = self.select([*columns, *key.columns]), len(columns)
        if is_whole:
            return frame.withColumnRenamed(frame.columns[-1], "key")

        def with_key(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                texts = cells.key_texts(key.cells([cells.plain(part) for part in batch.columns[width:]]))
                yield batch.select(range(width)).append_column("key", texts.cast(pa.string()))

        return frame.mapInArrow(with_key, StructType(frame.schema.fields[:width]).add("key", StringType()))

    def _uses(self, key: Key) -> DataFrame:
        """Each `key` as text, with its `count` of rows."""
        counted = self._keyed(key, [], self._has_whole_key(key)).groupBy("key").count()
        return counted.withColumn("key", functions.coalesce(counted["key"].cast("string"), functions.lit("")))

    def profiles(self, columns: Sequence[str]) -> list[Profile]:
        """A pass costs far more than a column does, so a narrow table's are all taken at once."""
        if columns and len(self.columns) <= NARROW:
            super().profiles([name for name in self.columns if name not in self.origin.withheld])
        return super().profiles(columns)

    def distinct(self, column: str) -> tuple[int, int]:
        if self._has_whole_key(Key.of(column)) and _lie_apart(self.total([column], _range_of_distinct)):
            return self.rows, self.rows
        with spark_errors(self.name):
            rows, ids = (
                self._uses(Key.of(column)).where("key != ''").agg(functions.sum("count"), functions.count("*")).first()
            )
        return rows or 0, ids

    @classmethod
    def repeats(cls, tables: Sequence["SparkTable"], keys: Sequence[Key]) -> list[Repeat | None]:
        found = []
        for table, key in zip(tables, keys, strict=True):
            with spark_errors(table.name):
                row = table._uses(key).where("count > 1 or key = ''").orderBy("key").first()
            found.append(row and Repeat(row["key"], row["count"], []))
        return found

    @classmethod
    def join(cls, tables: Sequence["SparkTable"], columns: Sequence[Sequence[str]], keys: Sequence[Key]) -> Self:
        if len(tables) > 1 and not keys:
            raise InputError(
                f"{tables[0].name} and {tables[1].name} share no id, and Spark keeps no row order, so their rows "
                "cannot be matched. Add an id column to each and name it with --id."
            )
        is_whole = all(table._has_whole_key(key) for table, key in zip(tables, keys, strict=False))
        frames, names = [], []
        for source, (table, own) in enumerate(zip(tables, columns, strict=True)):
            frame = table._keyed(keys[source], own, is_whole) if keys else table.select(own)
            unique = [name if name == "key" else f"t{source}{name}" for name in frame.columns]
            frames.append(frame.toDF(*unique).withColumn(f"t{source}", functions.lit(0).cast("byte")))
            names += [joined_name(source, name) for name in (*own, LINE)]
        frame = reduce(lambda left, right: left.join(right, "key", "outer"), frames).drop("key")
        partitions = sum(table.size[1] for table in tables)
        if keys:  # a cached join would keep Spark's 200 partitions, however few its rows
            frame = frame.coalesce(partitions)
        joined = cls.of(tables[0].origin, frame, names)
        joined._is_joined = bool(keys)
        joined.size = max(table.rows for table in tables), partitions
        return joined

    def decode(self, decoder: Decode[Total]) -> tuple[SparkRows, Total]:
        names, frame = self.columns, self.select(self.columns)
        rows = SparkRows(self.name, frame, *self.size, lambda chunk: decoder(_cells(names, chunk)))
        if self._is_joined:  # or each pass would join again
            frame.persist()
            weakref.finalize(rows, frame.unpersist).atexit = False
        return rows, rows.count()
