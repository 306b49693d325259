"""How often the intervals of the operating-point, amount and forecast metrics cover the truth.

usage: python -m benchmarks.measures [RUNS] [PATTERN OF SETTINGS]
"""

import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn import metrics

import reporter

TRUTH_ROWS = 4_000_000


def events(random, rows, share):
    actual = 1 * (random.random(rows) < share)
    signal = logit(share) + 1.8 * (1.8 * (actual - 0.5) + random.normal(size=rows))
    return pd.DataFrame(
        {"actual": actual} | {m: expit(signal + sd * random.normal(size=rows)) for m, sd in NOISE.items()}
    )


def amounts(random, rows, share):
    mean = 100 * np.exp(0.6 * random.normal(size=rows))
    actual = (random.random(rows) < share) * mean / share * random.gamma(2, 0.5, rows)
    return pd.DataFrame(
        {"actual": actual} | {m: mean * np.exp(0.4 * sd * random.normal(size=rows)) for m, sd in NOISE.items()}
    )


def forecasts(random, rows, origins):
    """Series of very different sizes. At each origin, all share part of their error."""
    series, origin, step = np.indices((rows // origins // 5, origins, 5)).reshape(3, -1)
    count = series[-1] + 1
    size, noise = np.exp(1.5 * random.normal(size=count))[series], np.exp(0.3 * random.normal(size=count))[series]
    error = 0.3 * random.normal(size=origins)[origin] + noise * random.normal(size=len(series))
    table = {"unique_id": series, "ds": 5 * origin + step + 1, "cutoff": 5 * origin, "actual": size * (20 + error)}
    for model, sd in NOISE.items():
        table[model] = size * (20 + sd * noise * random.normal(size=len(series)))
        table |= {f"{model}-{side}-80": table[model] + reach * size for side, reach in (("lo", -1.5), ("hi", 1.5))}
    return pd.DataFrame(table)


def _recall_at(y, p, fpr):
    false, true, _ = metrics.roc_curve(y, p)
    return true[false <= fpr].max()


def _gini(y, p):
    shares = np.cumsum(y[np.argsort(p)]) / y.sum()
    return 1 - 2 * np.mean(shares - y[np.argsort(p)] / y.sum() / 2)


def _scaled_mae(table, model):
    by_series = table.assign(error=(table.actual - table[model]).abs(), size=table.actual.abs()).groupby("unique_id")
    return (by_series.error.mean() / by_series["size"].mean()).mean()


def of_columns(function):
    return lambda table, model: function(table.actual.to_numpy(), table[model].to_numpy())


NOISE = {"a": 0.6, "b": 1.2}
ORACLES = {
    "recall_at_fpr@0.02": of_columns(partial(_recall_at, fpr=0.02)),
    "precision_at_top@0.05": of_columns(lambda y, p: y[np.argsort(-p)[: len(y) // 20]].mean()),
    "partial_auc@0.1": of_columns(partial(metrics.roc_auc_score, max_fpr=0.1)),
    "cost": of_columns(lambda y, p: np.mean(np.where(y, 10 * (p < 0.1), p >= 0.1))),
    "poisson_deviance": of_columns(metrics.mean_poisson_deviance),
    "tweedie_deviance@1.5": of_columns(partial(metrics.mean_tweedie_deviance, power=1.5)),
    "rmsle": of_columns(metrics.root_mean_squared_log_error),
    "pinball@0.9": of_columns(partial(metrics.mean_pinball_loss, alpha=0.9)),
    "lorenz_gini": of_columns(_gini),
    "gamma_deviance": of_columns(metrics.mean_gamma_deviance),
    "scaled_mae": _scaled_mae,
    "coverage@0.8": lambda table, model: table.actual.between(table[f"{model}-lo-80"], table[f"{model}-hi-80"]).mean(),
}
KEYS = list(ORACLES)
AT_A_CUT = {"threshold": 0.1, "cost": "1:10"}
# The rows, what else the data takes, and the options.
SETTINGS = {
    "10% events, 5,000 rows": (events, 5000, 0.1, KEYS[:4], AT_A_CUT),
    "1% events, 3,000 rows (edge)": (events, 3000, 0.01, KEYS[:4], AT_A_CUT),
    "positive amounts, 2,000 rows": (amounts, 2000, 1, KEYS[4:10], {}),
    "93% zeros, 10,000 rows": (amounts, 10_000, 0.07, KEYS[4:9], {}),
    "93% zeros, 700 rows (edge)": (amounts, 700, 0.07, KEYS[4:9], {}),
    "60 series, 12 origins": (forecasts, 3600, 12, KEYS[10:], {}),
    "20 series, 4 origins (edge)": (forecasts, 400, 4, KEYS[10:], {}),
}


def once(name, seed):
    draw, rows, more, keys, options = SETTINGS[name]
    table = draw(np.random.default_rng([seed, rows]), rows, more)
    result = reporter.compare(
        table, predicted=list(NOISE), metric=keys, champion="a", no_points=True, **options
    ).comparison
    own = {row.metric: row for row in result.metrics if (row.model, row.class_name) == ("a", None)}
    gaps = {row.metric: row for row in result.differences}
    return [[(row.low, row.high) if (row := rows.get(key)) else (None, None) for rows in (own, gaps)] for key in keys]


def main(runs="400", only=""):
    print("| setting | metric | the model's | the difference's |\n|---|---|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for name in filter(re.compile(only).search, SETTINGS):
            draw, _, more, keys, _ = SETTINGS[name]
            large = draw(np.random.default_rng(0), TRUTH_ROWS, 400 if draw is forecasts else more)
            ends = np.array(list(pool.map(partial(once, name), range(1, int(runs) + 1), chunksize=10)), float)
            for key, (low, high) in zip(keys, ends.transpose(1, 3, 0, 2), strict=True):
                first, second = (ORACLES[key](large, model) for model in NOISE)
                covered = (low <= [first, second - first]) & (high >= [first, second - first])
                shares = ["" if np.isnan(low[:, n]).all() else f"{100 * covered[:, n].mean():.1f}" for n in (0, 1)]
                print(f"| {name} | `{key}` | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
