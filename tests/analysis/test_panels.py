import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import reporter
from tests.data import close, estimate, predictions, values


@pytest.fixture(scope="module")
def binary():
    table = predictions("binary", 2000, "a", decimals=2)
    weight = np.random.default_rng(0).lognormal(size=2000)
    return table.actual, table.a_prob, weight, reporter.compare(table, weight=weight, cost="1:4").comparison


def counts(y, p, w, threshold):
    return metrics.confusion_matrix(y, (p >= threshold).astype(int), sample_weight=w).ravel().tolist()


def test_every_threshold(binary):
    y, p, w, result = binary
    assert [row.threshold for row in result.thresholds] == [step / 100 for step in range(101)]
    for row in result.thresholds:
        tn, fp, fn, tp = counts(y, p, w, row.threshold)
        assert [row.tn, row.fp, row.fn, row.tp] == close([tn, fp, fn, tp])
        odds = row.threshold / (1 - row.threshold) if row.threshold < 1 else None
        assert row.net_benefit == (odds if odds is None else close((tp - fp * odds) / w.sum()))


def test_the_best_thresholds_beat_every_other(binary):
    y, p, w, result = binary
    tn, fp, fn, tp = np.array([counts(y, p, w, threshold) for threshold in np.unique(p)]).T
    aims = {
        "f1": 2 * tp / (2 * tp + fp + fn),
        "youden": tp / (tp + fn) - fp / (fp + tn),
        "cost": -(fp + 4 * fn) / w.sum(),
    }
    assert {each.aim: each.at.threshold for each in result.best_thresholds} == {
        aim: np.unique(p)[values.argmax()] for aim, values in aims.items()
    }
    assert [each.reached for each in result.best_thresholds] == close([abs(values.max()) for values in aims.values()])


def test_the_curves_and_the_gains_lie_on_the_exact_ones(binary):
    y, p, w, result = binary
    fpr, tpr, _ = metrics.roc_curve(y, p, sample_weight=w)
    flagged, (curve,) = np.average([tpr, fpr], axis=0, weights=[w @ y, w @ (1 - y)]), result.curves
    assert curve.recall == pytest.approx(np.interp(curve.flagged, flagged, tpr), abs=1e-4)
    assert curve.false_positive_rate == pytest.approx(np.interp(curve.flagged, flagged, fpr), abs=1e-4)
    assert [gain.captured for gain in result.gains] == close(np.interp(np.arange(1, 11) / 10, flagged, tpr).tolist())


def test_the_reliability_diagram_is_the_isotonic_fit(binary):
    y, p, w, result = binary
    (diagram,) = result.reliability
    assert diagram.observed == pytest.approx(IsotonicRegression().fit(p, y, w).predict(diagram.predicted), abs=1e-4)


def test_the_baseline_is_a_model_with_no_skill(binary):
    y, _, w, result = binary
    flat = np.full(len(y), np.average(y, weights=w))
    expected = [0.5, metrics.log_loss(y, flat, sample_weight=w), max(flat[0], 1 - flat[0])]
    assert [result.baseline[key] for key in ("auc", "log_loss", "accuracy")] == close(expected)
    table = predictions("regression")
    assert reporter.compare(table).comparison.baseline["rmse"] == close(table.actual.std(ddof=0))


@pytest.mark.parametrize(("rows", "options", "points"), [(500, {}, 500), (500, {"no_points": True}, 0), (5000, {}, 0)])
def test_scatter_plots_turn_into_densities(rows, options, points):
    for scatter in reporter.compare(predictions("regression", rows), **options).comparison.scatters:
        assert (len(scatter.x), bool(scatter.shade)) == (points, not points)


def test_psi_is_over_the_first_levels_deciles():
    table = predictions("regression", 20_000, "a").assign(sample=["train", "oot"] * 10_000)
    table.loc[1::2, "a_pred"] += 1
    before, after = table.a_pred[::2], table.a_pred[1::2]
    shares = np.bincount(np.searchsorted(before.quantile(np.arange(1, 10) / 10), after)) / len(after)
    result = reporter.compare(table, segment="sample")
    first, second = result.comparison.segments[0].levels
    assert (first.name, first.psi) == ("train", [None])
    assert second.psi == pytest.approx([((shares - 0.1) * np.log(shares / 0.1)).sum()], rel=0.02)
    assert "shifted" in [finding.code for finding in result.findings]


def numbers_in(part):
    if isinstance(part, dict | list):
        return [n for each in (part.values() if isinstance(part, dict) else part) for n in numbers_in(each)]
    return [part] if isinstance(part, float) else []


@pytest.mark.parametrize(
    ("task", "change", "options"),
    [
        ("binary", lambda p: p * 0.97, {}),
        ("binary", lambda p: p / 30, {}),
        ("binary", lambda p: 1 - p * 0.97, {"score_for": 0}),
        ("binary", lambda p: 900 - 333.3 * p, {"score_for": 0}),
        ("multiclass", lambda p: p, {}),
        ("regression", lambda p: p, {}),
    ],
)
def test_no_points_leaves_no_rows_value(task, change, options):
    table = predictions(task, 200, "a")
    scores = change(table.drop(columns="actual") - 1e-9 * np.random.default_rng(0).random((200, 1)))

    def leaks(result):
        shown = np.array(numbers_in(json.loads(result.comparison.to_json())))
        return (
            np.isclose(scores.to_numpy().reshape(-1, 1), [*shown, *(1 - shown)], rtol=1e-12, atol=0).any(axis=1).sum()
        )

    exact, hidden = (reporter.compare(scores, actual=table.actual, no_points=each, **options) for each in (False, True))
    assert (leaks(hidden), leaks(exact) > 0 or task != "binary" or not exact.comparison.bands) == (0, True)
    assert all(round(value, 4) == value for each in hidden.comparison.reliability for value in each.predicted)
    assert values(hidden) == values(exact)
    for best in hidden.comparison.best_thresholds:
        again = reporter.compare(scores, actual=table.actual, threshold=best.at.threshold, **options)
        assert estimate(again, best.at.model, "f1").value == close(best.at.f1)
