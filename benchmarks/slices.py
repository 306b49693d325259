"""How often the search for slices finds one that is planted, and how often one that is not there.

usage: python -m benchmarks.slices [RUNS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

import reporter

METRICS = ("accuracy", "auc", "rmse")


def table_of(metric, is_planted, is_clustered, seed, rows=12_000):
    """The new model is a little better, but for a slice of 5%. A cluster of 12 shares its features and its luck."""
    random = np.random.default_rng([seed, is_planted])
    unit = np.arange(rows) // (12 if is_clustered else 1)
    features = {f"f{n}": random.choice(list("abcd"), rows)[unit] for n in range(5)}
    features |= {f"f{n}": random.normal(size=rows)[unit] for n in range(5, 10)}
    inside = (features["f1"] == "b") & (features["f7"] > 0.84) & is_planted
    signal = 1.5 * random.normal(size=rows)

    def noisy(size):
        return signal + size * np.exp(0.3 * is_clustered * random.normal(size=rows)[unit]) * random.normal(size=rows)

    models = {"old": noisy(1.2), "new": noisy(np.where(inside, 1.9 if metric == "rmse" else 5, 0.8))}
    if metric == "rmse":
        table = {"actual": signal + random.normal(size=rows)} | {f"{name}_pred": each for name, each in models.items()}
    else:
        table = {"actual": 1 * (random.random(rows) < expit(2 * signal))}
        table |= {f"{name}_prob": expit(each) for name, each in models.items()}
    return pd.DataFrame(table | features | ({"customer_id": unit} if is_clustered else {}))


def once(job):
    result = reporter.compare(table_of(*job), metric=job[0], champion="old", explore="f*")
    columns = [set(each) for each in result.slices["columns"]]
    return bool(columns), {"f1", "f7"} in columns, len(columns) > 1


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    print("| metric | rows | any slice on noise | planted slice found | more than one shown |\n|---|---|--:|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for metric, is_clustered in product(METRICS, (False, True)):
            noise, planted = (
                np.mean(list(pool.map(once, [(metric, each, is_clustered, seed) for seed in range(runs)])), axis=0)
                for each in (False, True)
            )
            design = "clustered" if is_clustered else "independent"
            print(f"| {metric} | {design} | {noise[0]:.1%} | {planted[1]:.1%} | {planted[2]:.1%} |", flush=True)
