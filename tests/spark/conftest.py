import importlib.util
import shutil

import pytest


@pytest.fixture(scope="session")
def spark(lacking):
    if not (importlib.util.find_spec("pyspark") and shutil.which("java")):
        lacking("The Spark tests need Java and the spark extra: pip install '.[spark]'")
    from reporter.spark.session import start_session

    session = start_session("local[2]")
    yield session
    session.stop()
