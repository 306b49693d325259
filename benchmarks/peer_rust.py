"""The fastest peers, on a binary table from make_data.py. They give a few point values, and no report.

usage: peer_rust.py polars-ds|rapidstats FILE
"""

import sys

import polars

peer, path = sys.argv[1:]
table = (polars.scan_parquet if path.endswith(".parquet") else polars.scan_csv)(path)
names = table.select("^model_.*$").collect_schema().names()
if peer == "polars-ds":
    from polars_ds import query_binary_metrics

    print(table.select(**{name: query_binary_metrics("actual", name) for name in names}).collect())
else:
    from rapidstats.metrics import average_precision, brier_loss, roc_auc

    rows = table.collect()
    for name in names:
        print([measure(rows["actual"] == 1, rows[name]) for measure in (roc_auc, average_precision, brier_loss)])
