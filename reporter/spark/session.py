"""Opening paths and data frames on Spark."""

import os
import re
import sys
from pathlib import PurePosixPath
from typing import Any

from reporter.errors import InputError
from reporter.reading.formats.dialect import HEAD_ROWS, dialect_of
from reporter.reading.formats.files import refuse_delta_table
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.summary_rows import is_total
from reporter.reading.names import sure_features
from reporter.reading.sources import Opener, is_on_spark, is_path, open_locally
from reporter.reading.table.base import Origin, Table
from reporter.reading.table.cells import decimal_mark

try:
    from pyspark.sql import DataFrame, SparkSession
except ImportError:
    raise InputError('--spark needs the spark extra. Install it with: pip install "pyspark[connect]"') from None

from reporter.spark.table import SparkTable
from reporter.spark.tree import spark_errors

# For a session that reporter starts itself.
SETTINGS = {
    "spark.log.level": "OFF",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "65536",
    "spark.sql.legacy.javaCharsets": "true",  # Shift-JIS and Windows-1252
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # 007 stays 007
}


def spark_opener(master: str | None, data: list[Any]) -> Opener:
    session = next((each.sparkSession for each in data if is_on_spark(each)), None) or start_session(master or "")

    def opened(data: Any, name: str, hints: Hints) -> Table:
        if is_path(data):
            with spark_errors(os.fspath(data)):
                return _read_path(session, os.fspath(data), hints)
        if is_on_spark(data):
            with spark_errors(name):
                return _table(Origin(name, "Spark DataFrame"), data, hints)
        return open_locally(data, name, hints)

    return opened


def start_session(master: str) -> SparkSession:
    settings = SETTINGS
    if master.startswith("local"):  # nothing on this machine needs to listen to the network
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings = SETTINGS | {"spark.ui.enabled": "false"}
    try:
        if master.startswith("sc://"):
            return SparkSession.builder.remote(master).getOrCreate()
        builder = SparkSession.builder.master(master).appName("reporter").config(map=settings)
        return SparkSession.getActiveSession() or builder.getOrCreate()
    except Exception as error:  # Java's, py4j's and pyspark's share no base
        if "CONNECT_URL_NOT_SET" in str(error):
            raise InputError("This PySpark is only a client of Spark Connect. Give --spark an sc:// address.") from None
        cause = re.sub(r"(?s)^An error occurred.*?\n: ", "", str(error)).strip().partition("\n")[0]
        raise InputError(
            f"Spark did not start on {master} ({cause}). Check --spark, and that Java is there."
        ) from error


def _table(origin: Origin, frame: DataFrame, hints: Hints) -> SparkTable:
    table = SparkTable.of(origin, frame, origin.name_columns(frame.columns))
    origin.withheld = set(sure_features(table.columns, hints.explore))
    kinds = zip(table.columns, frame.dtypes, strict=True)
    if texts := [name for name, (_, kind) in kinds if kind == "string" and name not in origin.withheld][:50]:
        head = table.select(texts).limit(200).collect()
        origin.decimal = hints.decimal or decimal_mark(cell for row in head for cell in row if cell)
    return table


def _read_path(session: SparkSession, path: str, hints: Hints) -> SparkTable:
    refuse_delta_table(path)
    name = PurePosixPath(path).name
    files = session.read.text(path).inputFiles()
    if not files or not all(re.search(r"\.(csv|tsv|txt)(\.\w+)?$", file, re.I) for file in files):
        return _table(Origin(name, "Parquet, on Spark"), session.read.parquet(path), hints)
    origin = Origin(name, "CSV, on Spark")
    encoding = hints.encoding or "UTF-8"
    lines = session.read.csv(min(files), "line string", sep="\0", quote="", encoding=encoding).limit(HEAD_ROWS)
    head = "".join(f"{row.line}\n" for row in lines.collect())
    if "\ufffd" in head:
        raise InputError(f"{name} is not {encoding} text. Name its encoding with --encoding.")
    dialect = dialect_of(head.removeprefix("\ufeff"), True, hints, origin)
    strict = {"mode": "FAILFAST", "enforceSchema": False, "escape": '"', "encoding": encoding}
    frame = session.read.csv(path, sep=dialect.separator, header=origin.has_header, **strict)
    frame = frame.toDF(*(f"c{place}" for place in range(len(frame.columns)))).dropna("all").toDF(*frame.columns)
    if dialect.skip > 1 or any(is_total(cell) for row in frame.tail(1) for cell in row):
        raise InputError(
            f"{name} has lines above its header or a row of totals, which Spark cannot leave out. "
            "Remove them, or leave out --spark."
        )
    header = [*dialect.columns, *frame.columns[len(dialect.columns) :]]  # then those that name subfolders
    origin.withheld = set(sure_features(header, hints.explore))
    return SparkTable.of(origin, frame, header)
