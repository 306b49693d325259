"""One declaration per metric. Tables, the glossary and `--metric` all read these."""

from reporter.metrics import labels, numbers, probabilities, scores
from reporter.metrics.declaration import METRICS, Metric

__all__ = ["METRICS", "Metric", "labels", "numbers", "probabilities", "scores"]
