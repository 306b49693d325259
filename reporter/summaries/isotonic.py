"""Isotonic regression by pooling adjacent violators (Ayer and others 1955).

scipy has it too, but loading that part of scipy takes longer than a small report's whole analysis.
"""

import numpy as np

from reporter.summaries.batch import Array


def falling_blocks(totals: Array, weights: Array) -> Array:
    """The starts of the blocks whose means, total over weight, fall strictly and fit the cells' best.

    Each round pools every run in which the mean does not fall. The order of pooling does not change the result.
    """
    starts = np.arange(len(totals))
    while True:
        means = totals / weights
        is_start = np.append(True, means[:-1] > means[1:])
        if is_start.all():
            return starts
        kept = np.flatnonzero(is_start)
        starts = starts[kept]
        totals = np.add.reduceat(totals, kept)
        weights = np.add.reduceat(weights, kept)


def rising_fits(rates: Array, weights: Array) -> Array:
    """The weighted isotonic fit to each row of rates, which lie in 0 to 1."""
    apart = 2.0 * np.arange(len(rates))[:, None]  # so that one call fits each row on its own
    weights = np.tile(weights, len(rates))
    totals = (rates + apart).ravel() * weights
    starts = falling_blocks(-totals, weights)
    means = np.add.reduceat(totals, starts) / np.add.reduceat(weights, starts)
    return means.repeat(np.diff(starts, append=len(totals))).reshape(rates.shape) - apart
