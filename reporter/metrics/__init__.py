"""One declaration per metric. Tables, the glossary and `--metric` all read these."""

from reporter.metrics import labels, numbers, probabilities, scores  # isort: split

from reporter.metrics import amounts, forecasts, operating_points
from reporter.metrics.declaration import METRICS, Metric, metric_named

__all__ = [
    "METRICS",
    "Metric",
    "amounts",
    "forecasts",
    "labels",
    "metric_named",
    "numbers",
    "operating_points",
    "probabilities",
    "scores",
]
