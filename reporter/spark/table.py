"""A Spark data frame as a table."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, functions
from pyspark.sql.types import IntegralType, StringType, StructType

from reporter.errors import InputError
from reporter.reading.table import cells
from reporter.reading.table.base import LINE, Decode, Origin, Repeat, Table, Total, joined_name
from reporter.reading.table.cells import Cells, Column
from reporter.spark.rows import SparkRows
from reporter.spark.tree import spark_errors, summarise

# Gives the columns asked for as c0, c1, ..., since Spark reads dots and backticks in a name as syntax.
Selector = Callable[[Sequence[str]], DataFrame]


def _numbered(frame: DataFrame) -> DataFrame:
    return frame.toDF(*(f"c{place}" for place in range(len(frame.columns))))


def _cells(names: Sequence[str], chunk: pa.Table) -> dict[str, Column]:
    return {name: cells.plain(column) for name, column in zip(names, chunk.columns, strict=True)}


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

    def where(self, column: str, text: str) -> Self:
        def matching(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield batch.filter(pc.equal(cells.texts(batch.columns[-1]), text))

        def select(wanted: Sequence[str]) -> DataFrame:
            frame = self.select([*wanted, column])
            return frame.mapInArrow(matching, frame.schema).drop(frame.columns[-1])

        return type(self)(replace(self.origin), [name for name in self.columns if name != column], select)

    def _has_whole_key(self, keys: Sequence[str]) -> bool:
        return len(keys) == 1 and isinstance(self.select(keys).schema[0].dataType, IntegralType)

    def _keyed(self, keys: Sequence[str], columns: Sequence[str], is_whole: bool) -> DataFrame:
        """The columns, and then a column `key`. Whole numbers are left as they are, which Spark compares faster."""
        frame, width = self.select([*columns, *keys]), len(columns)
        if is_whole:
            return frame.withColumnRenamed(frame.columns[-1], "key")

        def with_key(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                key = cells.key_texts([cells.plain(part) for part in batch.columns[width:]])
                yield batch.select(range(width)).append_column("key", key.cast(pa.string()))

        return frame.mapInArrow(with_key, StructType(frame.schema.fields[:width]).add("key", StringType()))

    def _uses(self, keys: Sequence[str]) -> DataFrame:
        """Each `key` as text, with its `count` of rows."""
        counted = self._keyed(keys, [], self._has_whole_key(keys)).groupBy("key").count()
        return counted.withColumn("key", functions.coalesce(counted["key"].cast("string"), functions.lit("")))

    def distinct(self, column: str) -> tuple[int, int]:
        with spark_errors(self.name):
            rows, ids = (
                self._uses([column]).where("key != ''").agg(functions.sum("count"), functions.count("*")).first()
            )
        return rows or 0, ids

    @classmethod
    def repeats(cls, tables: Sequence["SparkTable"], keys: Sequence[Sequence[str]]) -> list[Repeat | None]:
        found = []
        for table, key in zip(tables, keys, strict=True):
            with spark_errors(table.name):
                row = table._uses(key).where("count > 1 or key = ''").orderBy("key").first()
            found.append(row and Repeat(row["key"], row["count"], []))
        return found

    @classmethod
    def join(
        cls, tables: Sequence["SparkTable"], columns: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]
    ) -> Self:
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
        joined = cls.of(tables[0].origin, frame, names)
        joined._is_joined = bool(keys)
        joined.size = max(table.rows for table in tables), sum(table.size[1] for table in tables)
        return joined

    def decode(self, decoder: Decode[Total]) -> tuple[SparkRows, Total]:
        names, frame = self.columns, self.select(self.columns)
        rows = SparkRows(self.name, frame, *self.size, lambda chunk: decoder(_cells(names, chunk)))
        if self._is_joined:  # or each pass would join again
            frame.persist()
            weakref.finalize(rows, frame.unpersist).atexit = False
        return rows, rows.count()
