"""The variance of a statistic from how it moves when one group of rows is left out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array

FEWEST_COSINES, MOST_COSINES = 4, 100
COSINES_PER_GROUP = 0.095  # √(3 × 0.03) / π, since B cosines have a bias of (πB / groups)² rho / (1 - rho)² / 3


class VarianceEstimate(Struct, frozen=True):
    """Each field has an entry per statistic."""

    variance: Array
    df: Array


def _deviations(left_out: Array) -> Array:
    groups = len(left_out)
    return (left_out.mean(axis=0) - left_out) * ((groups - 1) / groups)


def independent(left_out: Array) -> VarianceEstimate:
    """The delete-a-group jackknife: (G − 1)/G × Σ (θ(g) − mean)².

    Satterthwaite's df = min(G − 1, 2 / (Σ s² − 1/G)), with s a group's share of that sum.
    """
    groups, squares = len(left_out), np.square(_deviations(left_out))
    total = squares.sum(axis=0)
    with np.errstate(all="ignore"):
        unevenness = np.square(squares / total).sum(axis=0) - 1 / groups
        df = np.fmin(2 / np.maximum(unevenness, 0), groups - 1)
    return VarianceEstimate(total * groups / (groups - 1), df)


def skewness(left_out: Array) -> Array:
    """Σ d³ / (Σ d²)^1.5 of the jackknife's deviations d: near 0 with many rows, and ±1 where one group rules."""
    deviations = _deviations(left_out)
    with np.errstate(all="ignore"):
        deviations = deviations / np.sqrt(np.square(deviations).sum(axis=0))
        return np.nan_to_num((deviations * deviations * deviations).sum(axis=0))


def autocorrelation(series: Array) -> Array:
    """At lag 1: Σ x(t) x(t − 1) / Σ x(t)², of the centred series."""
    series = series - series.mean(axis=0)
    with np.errstate(all="ignore"):
        return np.nan_to_num((series[1:] * series[:-1]).sum(axis=0) / np.square(series).sum(axis=0))


def cosines_wanted(left_out: Array) -> Array:
    """As many as keep the bias near 3% for an AR(1) series with the observed autocorrelation."""
    groups = len(left_out)
    # The observed autocorrelation runs low by about (1 + 3 rho) / groups.
    rho = np.clip(autocorrelation(_deviations(left_out)) * (1 + 3 / groups) + 1 / groups, 0.1, 0.99)
    return COSINES_PER_GROUP * groups * (1 - rho) / np.sqrt(rho)


def serial(left_out: Array) -> VarianceEstimate:
    """The equal-weighted cosine estimator (Lazarus, Lewis, Stock and Watson 2018) for groups in time order."""
    groups, deviations = len(left_out), _deviations(left_out)
    # Noise in a loss hides its memory, so the cosines are capped whatever the autocorrelation says.
    most = min(groups - 1, MOST_COSINES, max(groups // 8, FEWEST_COSINES))
    cosines = np.clip(np.round(cosines_wanted(left_out)), min(FEWEST_COSINES, most), most).astype(int)
    powers = np.cumsum(np.square(_cosines(groups, most) @ deviations), axis=0)
    return VarianceEstimate(groups * powers[cosines - 1, np.arange(len(cosines))] / cosines, cosines.astype(float))


@lru_cache(maxsize=8)
def _cosines(groups: int, count: int) -> Array:
    return np.sqrt(2 / groups) * np.cos(np.pi * np.outer(np.arange(1, count + 1), np.arange(groups) + 0.5) / groups)


def combined(parts: Sequence[VarianceEstimate], by_row: VarianceEstimate) -> VarianceEstimate:
    """Several ways together (Cameron, Gelbach and Miller 2011): each counts the rows' own variance, which is due once.

    No way makes the figure surer than independent rows would, though few clusters or times can seem to by chance.
    """
    variances = np.array([each.variance for each in parts])
    dfs = np.array([each.df for each in parts])
    variance = variances.sum(axis=0) - (len(parts) - 1) * by_row.variance
    variance = np.maximum(variance, np.maximum(variances.max(axis=0), by_row.variance))
    with np.errstate(all="ignore"):
        noise = (np.square(variances / variance) / dfs).sum(axis=0)
        return VarianceEstimate(variance, np.fmin(1 / noise, dfs.max(axis=0)))
