import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reporter
from benchmarks import measures
from benchmarks.slices import table_of
from tests.data import TASKS, close, codes, difference, predictions, values, with_design

pytestmark = pytest.mark.xdist_group("spark")


def assert_same(on_spark, local):
    assert values(on_spark) == close(values(local))
    assert (on_spark.verdict.leader, on_spark.verdict.winner) == (local.verdict.leader, local.verdict.winner)
    pd.testing.assert_frame_equal(on_spark.confusion, local.confusion)
    pd.testing.assert_frame_equal(on_spark.thresholds, local.thresholds)


def message(data, **options):
    with pytest.raises(reporter.InputError) as refusal:
        reporter.compare(data, **options)
    return str(refusal.value)


@pytest.mark.parametrize(("task", "partitions"), [*((task, 3) for task in TASKS), ("binary", 1), ("regression", 18)])
def test_equals_one_machine(spark, task, partitions):
    table = with_design(predictions(task, 1500, "abc", decimals=3))[lambda t: t.columns.drop(["shop", "tick"])]
    local = reporter.compare(table, weight="w", segment="region")
    result = reporter.compare(spark.createDataFrame(table).repartition(partitions), weight="w", segment="region")
    assert_same(result, local)
    assert result.verdict.text == local.verdict.text
    ours, theirs = (each.differences.query(f"metric == {local.verdict.metric!r}") for each in (result, local))
    assert ours.p_value.tolist() == pytest.approx(theirs.p_value.tolist(), rel=1e-4)
    ours, theirs = (each.metrics.query("segment.isna()").eval("high - low").dropna() for each in (result, local))
    assert ours.tolist() == pytest.approx(theirs.tolist(), rel=0.3)


def test_clusters_and_time(spark):
    table = with_design(predictions("regression", 600)).drop(columns=["w", "region"])
    for options in ({"cluster": "shop", "time": "tick"}, {"time": "tick", "horizon": 3}):
        options["predicted"] = ["a_pred", "b_pred"]
        result, local = (reporter.compare(data, **options) for data in (spark.createDataFrame(table), table))
        assert_same(result, local)
        assert difference(result, "mse").test == difference(local, "mse").test
        noise = 1e-8 if "horizon" in options else 0.02  # the two-way variance also deals rows at random
        assert difference(result, "mse").low == pytest.approx(difference(local, "mse").low, rel=noise)


def test_a_frame_per_model_is_joined_on_text_ids(spark):
    table = predictions("binary", 400).assign(id=lambda t: ["7", "007", *map("r{}".format, t.index[2:])])
    frames = {
        "a": table[["id", "actual", "a_prob"]],
        "b": table[["id", "b_prob"]]
        .rename(columns={"b_prob": "b.`prob`"})
        .drop(index=[5, 6])
        .sample(frac=1, random_state=0),
    }
    spark.sparkContext.setJobGroup("join", "")
    result = reporter.compare({name: spark.createDataFrame(frame) for name, frame in frames.items()})
    tracker = spark.sparkContext.statusTracker()
    stages = [stage for job in tracker.getJobIdsForGroup("join") for stage in tracker.getJobInfo(job).stageIds]
    assert max(tracker.getStageInfo(stage).numTasks for stage in stages) <= 4  # as many as the frames have
    assert_same(result, reporter.compare(frames))
    assert (result.comparison.rows, codes(result.notices)) == (398, ["rows_lacking"])
    assert [each.rows_read for each in result.comparison.inputs] == [400, 398]


def test_spark_ml_probability_vectors(spark):
    from pyspark.ml.classification import LogisticRegression
    from pyspark.ml.linalg import Vectors
    from sklearn.metrics import log_loss, roc_auc_score

    table = predictions("binary", 200)
    rows = [(float(y), Vectors.dense(a, b)) for y, a, b in table.itertuples(index=False)]
    training = spark.createDataFrame(rows, ["label", "features"])
    scored = LogisticRegression(maxIter=3).fit(training).transform(training)
    actual, score = np.array([(row.label, row.probability[1]) for row in scored.collect()]).T
    found = values(reporter.compare({"m": scored}))
    assert found["m", "auc", None, None] == close(roc_auc_score(actual, score))
    assert found["m", "log_loss", None, None] == close(log_loss(actual, score))


def test_a_long_table(spark):
    table = (
        predictions("regression", 100)
        .reset_index(names="id")
        .melt(["id", "actual"], var_name="model", value_name="pred")
    )
    assert_same(*(reporter.compare(data, model_column="model") for data in (spark.createDataFrame(table), table)))


def test_refusals_are_those_of_one_machine(spark):
    table = predictions("binary", 100).reset_index(names="id")
    first, second = table[["id", "actual", "a_prob"]], table[["id", "actual", "b_prob"]]
    faults = {
        'has 2 rows with id "3"': second.assign(id=second.id.replace(4, 3)),
        "50 of 100 rows": second[:50],
        '"oops" is not a number': second.assign(b_prob=["oops", *second.b_prob[1:].astype(str)]),
        "The true values disagree": second.assign(actual=1 - second.actual),
    }
    for words, faulty in faults.items():
        assert words in message({"a": first, "b": faulty})
        assert words in message({"a": spark.createDataFrame(first), "b": spark.createDataFrame(faulty)})
    assert "no row order" in message([spark.createDataFrame(each.drop(columns="id")) for each in (first, second)])
    assert "Some of the data is on Spark" in message([spark.createDataFrame(first), second])


def test_the_command_reads_parquet_and_csv(spark, command, tmp_path):
    table = predictions("binary", 300).reset_index(names="id")
    table[["id", "actual"]].to_parquet("truth.parquet")
    table[["id", "a_prob"]].to_csv("a.csv", sep=";", decimal=",", index=False)
    spark.createDataFrame(table[["id", "b_prob"]]).repartition(2).write.csv(str(tmp_path / "b"), header=True)
    files = [tmp_path / "a.csv", tmp_path / "b", "--truth", tmp_path / "truth.parquet"]
    assert command("compare", "--spark", "local[2]", *files, "-o", "spark.json", "-o", "spark.html")[0] == 0
    assert_same(reporter.load("spark.json"), reporter.compare(table))
    assert json.loads(Path("spark.json").read_text())["models"] == ["a", "b"]

    Path("ragged.csv").write_text("actual,score\n" + "1,0.5\n0,0.2\n" * 200 + "1,0.5,7\n" + "0,0.1\n")
    for name, cause in [("ragged.csv", "MALFORMED"), ("absent.csv", "PATH_NOT_FOUND")]:
        status, _, said = command("compare", "--spark", "local[2]", tmp_path / name)
        assert (status, cause in said, name in said) == (2, True, True)


def test_samples_folds_crossed_ids_and_counts(spark):
    place = np.arange(1200)
    table = predictions("binary", 1200, decimals=2).assign(part=np.where(place < 700, "train", "test"), fold=place % 5)
    table = table.assign(user_id=place % 41, item_id=place % 53, n=1 + place % 3)
    result, local = (reporter.compare(data, count="n") for data in (spark.createDataFrame(table), table))
    assert_same(result, local)
    assert (result.comparison.rows, result.comparison.dependence) == (table.n[700:].sum(), local.comparison.dependence)
    assert [each.value for each in result.comparison.fits] == close([each.value for each in local.comparison.fits])
    assert difference(result, "auc").p_value == pytest.approx(difference(local, "auc").p_value, rel=0.5)


def test_changes_fairness_and_slices_come_from_sums(spark, monkeypatch):
    from reporter.spark import table as spark_table

    table = table_of("auc", True, False, 1)[["actual", "old_prob", "new_prob", "f0", "f1", "f6", "f7"]]
    options, sampled = {"champion": "old", "explore": "f1,f6,f7", "fairness": "f0"}, []
    sample = spark_table.SparkTable._sample.func
    monkeypatch.setattr(spark_table.SparkTable._sample, "func", lambda own: sampled.append(sample(own)) or sampled[-1])
    result, local = (reporter.compare(data, **options) for data in (spark.createDataFrame(table).repartition(3), table))
    for name in ("changes", "swaps", "fairness", "backtests"):
        pd.testing.assert_frame_equal(getattr(result, name), getattr(local, name))
    assert result.slices["columns"].tolist() == local.slices["columns"].tolist() == [["f1", "f7"]]
    assert sampled and all(cells[name].null_count == len(cells[name]) for cells in sampled for name in ("f1", "f7"))
    assert "from Spark" in message(spark.createDataFrame(table), changes_out="c.csv")


def test_forecasts_amounts_and_operating_points(spark):
    random = np.random.default_rng(0)
    for table, keys in [
        (measures.forecasts(random, 600, 4), ["scaled_mae", "lorenz_gini"]),
        (measures.events(random, 600, 0.2), measures.KEYS[:3]),
    ]:
        options = {"predicted": ["a", "b"], "metric": keys}
        result, local = (
            reporter.compare(data, **options) for data in (spark.createDataFrame(table).repartition(2), table)
        )
        assert values(result) == close(values(local))
