#!/usr/bin/env python3
"""Evidently's report for a make_data.py table. It compares two models at most, so it gets the first two.

usage: peer_evidently.py binary|regression IN.csv OUT.html      (`benchmarks.speed` makes its environment)
"""

import os
import sys

os.environ["DO_NOT_TRACK"] = "1"

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Regression, Report
from evidently.presets import ClassificationPreset, RegressionPreset

task, source, out = sys.argv[1:]
table = pd.read_csv(source, engine="pyarrow")
if task == "binary":
    roles = DataDefinition(classification=[BinaryClassification(target="actual", prediction_probas="predicted")])
    preset = ClassificationPreset()
else:
    roles = DataDefinition(regression=[Regression(target="actual", prediction="predicted")])
    preset = RegressionPreset()
pair = [pd.DataFrame({"actual": table["actual"], "predicted": table[model]}) for model in ("model_0", "model_1")]
Report([preset]).run(*(Dataset.from_pandas(frame, data_definition=roles) for frame in pair)).save_html(out)
