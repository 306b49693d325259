"""What Spark 3.5 and pyspark-client lack is taken away from whichever PySpark is installed."""

import importlib.util
import subprocess
import sys

import pytest

import reporter
from tests.data import close, predictions, values

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture
def pyspark(lacking):
    if not importlib.util.find_spec("pyspark"):
        lacking("The Spark tests need the spark extra: pip install '.[spark]'")


def test_numbers_as_text_are_read_without_to_arrow(spark, monkeypatch):
    table = predictions("regression", 60, decimals=3)
    frame = spark.createDataFrame(table.map(lambda number: str(number).replace(".", ",")))
    monkeypatch.setattr(type(frame), "toArrow", None, raising=False)
    assert values(reporter.compare(frame)) == close(values(reporter.compare(table)))


def test_imports_without_py4j(pyspark):
    script = """
import sys
import pyspark.sql  # the full PySpark needs py4j itself
sys.modules |= {name: None for name in sys.modules if name.startswith("py4j")}
import reporter.spark.session
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_only_sparks_errors_become_refusals(pyspark):
    from py4j.protocol import Py4JError

    from reporter.spark.tree import spark_errors

    with pytest.raises(reporter.InputError, match=r"could not read a\.csv \(lost\)"), spark_errors("a.csv"):
        raise Py4JError("lost")
    with pytest.raises(KeyError), spark_errors("a.csv"):
        raise KeyError


def test_a_client_alone_asks_for_an_address(pyspark, monkeypatch, command):
    from pyspark.sql import SparkSession

    def as_a_client(_builder):
        raise RuntimeError("[CONNECT_URL_NOT_SET] Cannot create a Spark Connect session")

    monkeypatch.setattr(SparkSession, "getActiveSession", lambda: None)
    monkeypatch.setattr(SparkSession.Builder, "getOrCreate", as_a_client)
    status, _, said = command("compare", "--spark", "local[2]", "scored.parquet")
    assert (status, "Give --spark an sc:// address" in said) == (2, True)
