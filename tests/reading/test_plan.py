"""Each rule alone: the plan that the rules before it give, and what it makes of that."""

import numpy as np
import pandas as pd
import pytest

from reporter.options import options_from
from reporter.reading import names
from reporter.reading.classes import event_class
from reporter.reading.plan import Role
from reporter.reading.rules import (
    classes,
    clusters,
    join,
    long,
    models,
    naming,
    options,
    pairs,
    rows,
    scores,
    task,
    truth,
    unfit,
    unused,
)
from reporter.reading.rules.order import RULES, make_plan
from reporter.reading.sources import items_of, open_sources
from tests.data import predictions

BINARY, MULTI, NUMBERS = (predictions(each) for each in ("binary", "multiclass", "regression"))
Y, P, LABEL = BINARY.actual, BINARY.a_prob, (BINARY.a_prob > 0.5).astype(int)
AMOUNT, GUESS = NUMBERS.actual, NUMBERS.a_pred
OTHER = predictions("binary", seed=9)
NOISE = np.random.default_rng(1).normal(size=300)


def after(rule, *tables, **given):
    chosen = options_from(given)
    sources = open_sources(items_of([pd.DataFrame(each) for each in tables]), None, {}, chosen)
    return rule(make_plan(sources, chosen, RULES[: RULES.index(rule)]), sources, chosen)


def columns(plan, *roles):
    return [each.column for each in plan.having(*roles)]


def grouped(plan):
    return sorted(sorted(each.column for each in model) for model in plan.models())


def asked(plan):
    return [(each.option, each.choices[0]) for each in plan.questions]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("y_pred_forest", "forest"),
        ("pred_Blend(A+B)", "Blend(A+B)"),
        ("XGBoostProb", "XGBoost"),
        ("Predicted Values", ""),
    ],
)
def test_stems(name, stem):
    assert (names.is_prediction(name), names.stem(name)) == (True, stem)


@pytest.mark.parametrize("name", ["predictor", "yhat_lower", "previous", "true_score", "top2_pred", "problem"])
def test_names_of_no_prediction(name):
    assert not names.is_prediction(name)


def test_named_columns():
    plan = after(options.named_columns, BINARY.assign(x1=1, x2=2, w=3), ignore="x*,b_prob", weight="W")
    assert (columns(plan, Role.UNUSED), columns(plan, Role.WEIGHT)) == (["x1", "x2", "b_prob"], ["w"])


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ({"real_label": Y, "predicted_label": LABEL}, "real_label"),
        ({"Sales": AMOUNT, "Cost": AMOUNT + NOISE, "Predicted_Sales": GUESS}, "Sales"),
        ({"Preço_Real": AMOUNT, "Preço_Previsto": GUESS}, "Preço_Real"),
        ({"age": 40 + NOISE, "rent": AMOUNT, "prediction": GUESS}, "rent"),
        ({"a": AMOUNT + NOISE / 9, "b": AMOUNT, "prediction": GUESS, "error": AMOUNT - GUESS}, "b"),
        ({"true_idx": Y, "true_label": Y.map({0: "cat", 1: "dog"}), "prob_dog": P}, "true_label"),
        ({"age": NOISE, "potable": Y, "prediction": LABEL}, "potable"),
        ({"label": LABEL, "groundtruth": Y, "probability": P}, "groundtruth"),
    ],
)
def test_find_truth(table, column):
    plan = after(truth.find_truth, table)
    assert (columns(plan, Role.ACTUAL), asked(plan)) == ([column], [])


@pytest.mark.parametrize(
    ("table", "likeliest"),
    [
        ({"actual_weight": 2000 + NOISE, "cost": AMOUNT, ".pred": GUESS}, "cost"),
        ({"subject": Y, "class_label": LABEL}, "subject"),
        ({"target": AMOUNT + NOISE, "sales": AMOUNT, "predicted_sales": GUESS}, "sales"),
        ({"actual_last_year": AMOUNT + NOISE, "sales": AMOUNT, "forecast": GUESS}, "sales"),
        ({"obs": np.arange(300) / 7, "y": AMOUNT, "pred": GUESS}, "y"),
        ({"churned": Y, "label": LABEL, "probability": P}, "churned"),
        ({"class": OTHER.actual, "survived": Y, "prob": P}, "survived"),
        ({"is_male": OTHER.actual, "left": Y, "prob": P}, "left"),
        ({"Dent": OTHER.actual, "Rust": Y, "prob_Dent": 0.5 + NOISE / 9, "prob_Rust": P}, "Rust"),
    ],
)
def test_find_truth_asks(table, likeliest):
    assert asked(after(truth.find_truth, table)) == [("--actual", likeliest)]


def test_true_classes():
    assert after(task.true_classes, MULTI).classes.names == ["bus", "car", "walk"]
    assert after(task.true_classes, NUMBERS).task == "regression"


@pytest.mark.parametrize(
    ("table", "found"),
    [
        (BINARY.assign(age=NOISE), [["a_prob"], ["b_prob"]]),
        (MULTI, [["a_bus", "a_car", "a_walk"], ["b_bus", "b_car", "b_walk"]]),
        ({"actual": AMOUNT, "knn_predicted_logS": GUESS, "mass": NOISE}, [["knn_predicted_logS"]]),
        ({"actual": Y, "review": [f"text {n}" for n in range(300)], "Alpha": LABEL}, [["Alpha"]]),
        ({"target": Y, "outputs": LABEL, "hit/score": 1.0 * (Y == LABEL)}, [["outputs"]]),
    ],
)
def test_find_models(table, found):
    assert grouped(after(models.find_models, table)) == found


@pytest.mark.parametrize(
    "table",
    [
        {"actual": AMOUNT, "m": GUESS, "x": (AMOUNT - GUESS).abs().round(3)},
        {"actual": Y, "x": 1 * (Y == LABEL), "m": LABEL},
        {"actual": Y.map({0: "cat", 1: "dog"}), "m": LABEL.map({0: "cat", 1: "dog"}), "x": LABEL},
    ],
)
def test_derived_columns(table):
    assert grouped(after(unfit.derived_columns, table)) == [["m"]]


def stacked(column, levels, table=BINARY, **more):
    parts = [table.iloc[:, [0, 1 + n % 2]].set_axis(["actual", "pred"], axis=1) for n in range(len(levels))]
    return pd.concat(
        [part.assign(**more, **{column: level}) for part, level in zip(parts, levels, strict=True)], ignore_index=True
    )


def test_long_table():
    assert after(long.long_table, stacked("model", "ab", id=range(300))).model_columns == ("model",)
    for table in (stacked("arm", "ab", id=range(300)), stacked("arm", "ab"), stacked("arm", "ab", NUMBERS)):
        assert asked(after(long.long_table, table)) == [("--model-column", "arm")]
    assert asked(after(long.long_table, stacked("arm", "ab", NUMBERS).sample(frac=1, random_state=0))) == [
        ("--model-column", "arm")
    ]


@pytest.mark.parametrize(
    "table",
    [
        BINARY.assign(arm=["a", "b"] * 150),
        BINARY.assign(customer_id=np.arange(300) // 3, visit=[1, 2, 3] * 100),
        stacked("seed", [1, 2], id=range(300)),
    ],
)
def test_no_long_table(table):
    plan = after(long.long_table, table)
    assert (plan.model_columns, asked(plan)) == ((), [])


def test_find_keys():
    codes = [f"C{n}" for n in range(300)]
    first, second = BINARY[["actual", "a_prob"]].assign(account=codes), BINARY[["b_prob"]].assign(cust=codes)[::-1]
    assert [key.columns for key in after(join.find_keys, first, second).keys] == [("account",), ("cust",)]
    panel = BINARY.assign(shop=[f"s{n // 10}" for n in range(300)], week=np.arange(300) % 10)
    assert after(join.find_keys, panel, panel[::-1]).keys[0].columns == ("shop", "week")


def test_other_targets():
    table = {"Rust": Y, "Dent": OTHER.actual, "prob_Rust": P, "prob_Dent": OTHER.a_prob}
    assert grouped(after(unfit.other_targets, table, actual="Rust")) == [["prob_Rust"]]
    named_after_a_feature = {"actual": AMOUNT, "age": 50 + NOISE, "pred_age": GUESS}
    assert grouped(after(unfit.other_targets, named_after_a_feature)) == [["pred_age"]]


def test_amounts_or_classes():
    def whole(scale):
        return after(task.amounts_or_classes, (NUMBERS * scale).round())

    assert (whole(8).task, asked(whole(8)), asked(whole(1))) == ("regression", [], [("--task", "regression")])
    digits = np.random.default_rng(0).integers(0, 10, (2, 300))
    plan = after(task.amounts_or_classes, {"actual": digits[0], "pred": np.where(NOISE > 0.5, *digits[::-1])})
    assert (len(plan.classes), asked(plan)) == (10, [])


def test_unfit_columns():
    plan = after(unfit.unfit_columns, BINARY.assign(credit_score=600 + NOISE))
    assert (grouped(plan), asked(plan), plan.notices) == ([["a_prob"], ["b_prob"]], [], ())
    assert asked(after(unfit.unfit_columns, {"actual": Y, "tree": P, "age": 40 + NOISE})) == [("--predicted", "tree")]
    assert asked(after(unfit.unfit_columns, NUMBERS.assign(c_pred=1e3 * (GUESS + NOISE)))) == [
        ("--predicted", "a=a_pred, b=b_pred")
    ]


def test_labels_and_scores():
    plan = after(pairs.labels_and_scores, {"actual": Y, "pred": LABEL, "prob": P, "logit": np.log(P / (1 - P))})
    assert (columns(plan, Role.LABEL), columns(plan, Role.SCORE)) == (["pred"], ["prob"])
    two = after(pairs.labels_and_scores, {"actual": AMOUNT, "prediction": GUESS, "forecast": NUMBERS.b_pred})
    assert grouped(two) == [["forecast"], ["prediction"]]


@pytest.mark.parametrize(
    ("label", "score"),
    [("Predicted", "Prob_Cracked"), ("pred_tree", "p_tree"), ("rf", "rf_prob"), ("scored.class", "scored.probability")],
)
def test_one_model_in_two_columns(label, score):
    assert grouped(after(pairs.one_model_in_two_columns, {"actual": Y, label: LABEL, score: P})) == [
        sorted([label, score])
    ]


def test_a_label_that_is_no_cut_is_a_model_of_its_own():
    plan = after(pairs.one_model_in_two_columns, {"actual": Y, "rule_pred": 1 * (BINARY.b_prob > 0.5), "a_prob": P})
    assert grouped(plan) == [["a_prob"], ["rule_pred"]]


@pytest.mark.parametrize(
    ("table", "called"),
    [
        ({"Score_1": P, "Score_0": 1 - P, "Right_Score_1": P**2, "Right_Score_0": 1 - P**2}, ["model 1", "model 2"]),
        ({"Prob(actual=1)": P, "Prob(actual=0)": 1 - P}, ["data"]),
        ({"b_prob": P, "pred_Blend(A+B)": P**2}, ["b", "Blend(A+B)"]),
    ],
)
def test_name_models(table, called):
    assert [model[0].model for model in after(naming.name_models, {"actual": Y} | table).models()] == called


@pytest.mark.parametrize(
    ("table", "answer"),
    [
        (BINARY.assign(actual=Y.mask(Y.index < 9, -1)), "actual!=-1"),
        ({"actual": Y.mask(Y.index < 9, 99), "pred": LABEL}, "actual!=99"),
        (MULTI.assign(actual=MULTI.actual.mask(Y.index < 9, "unknown")), "actual!=unknown"),
        (NUMBERS.assign(actual=AMOUNT.mask(Y.index < 3, -999)), "actual!=-999"),
    ],
)
def test_unknown_outcomes(table, answer):
    assert asked(after(task.unknown_outcomes, table)) == [("--where", answer)]


def test_a_code_that_a_model_predicts_is_a_class():
    assert asked(after(task.unknown_outcomes, {"actual": [-1, 0, 1] * 9, "pred": [-1, 1, 0] * 9})) == []


def test_settle_classes():
    table = {"actual": ["none", "mild", "severe"] * 9, "pred": ["mild", "mild", "severe"] * 9}
    assert asked(after(classes.settle_classes, table)) == [("--map-class", "none=none")]
    assert after(classes.settle_classes, table, map_class="none=none").classes.names == ["mild", "none", "severe"]


def test_label_classes():
    pets = Y.map({0: "dog", 1: "cat"})
    assert after(classes.label_classes, {"actual": pets, "actual_id": Y, "pred": LABEL}).class_of[0, "pred"] == {
        "0": "dog",
        "1": "cat",
    }
    assert sorted(after(classes.label_classes, {"actual": pets, "pred": LABEL}).questions[0].answers[0]) == [
        ("--map-class", "0=dog"),
        ("--map-class", "1=cat"),
    ]


def test_one_is_yes_and_a_class_under_another_name_is_asked_about():
    plan = after(classes.label_classes, {"actual": Y.map({0: "No", 1: "Yes"}), "pred": LABEL})
    assert (plan.class_of[0, "pred"], asked(plan)) == ({"0": "No", "1": "Yes"}, [])
    plan = after(classes.label_classes, {"actual": list("LNR") * 9, "pred": ["L", "Neutral", "R"] * 9, "n": 3})
    assert (asked(plan), grouped(plan)) == ([("--map-class", "Neutral=N")], [["pred"]])


def test_score_classes():
    shares = MULTI[["a_walk", "a_bus", "a_car"]]
    table = shares.set_axis(["prob_0", "prob_1", "prob_2"], axis=1).assign(actual=MULTI.actual)
    plan = after(classes.score_classes, table.assign(pred=shares.idxmax(axis=1).str[2:]))
    assert [each.class_name for each in plan.having(Role.SCORE)] == ["walk", "bus", "car"]
    assert asked(after(classes.score_classes, table)) == [("--map-class", "0=walk, 1=bus, 2=car")]


def test_predicted_classes():
    plan = after(
        classes.predicted_classes,
        {"actual": [*"abc" * 9, "a"], "x_pred": list("abc") * 9 + ["d"], "y_pred": [*"abb" * 9, "a"]},
    )
    assert plan.notices[0].text == 'No row has "d" as its true class. It is known only to x.'


def test_confidence_or_score():
    plan = after(scores.confidence_or_score, {"actual": Y, "pred": LABEL, "prob": np.maximum(P, 1 - P)})
    assert columns(plan, Role.CONFIDENCE) == ["prob"]
    assert (
        after(scores.confidence_or_score, {"actual": Y, "pred": LABEL, "prob": 1 - P}).having(Role.SCORE)[0].class_name
        == "0"
    )


@pytest.mark.parametrize(
    ("event", "other"),
    [("defect", "no_defect"), ("attack", "normal"), ("Diabetes", "No finding"), ("Non-Creditworthy", "Creditworthy")],
)
def test_the_event_is_the_positive_class(event, other):
    assert (event_class([event, other]), event_class([other, event])) == (0, 1)
    plan = after(scores.positive_class, {"actual": [event, other], "pred": [event, other]})
    assert plan.classes.names[plan.positive] == event


def test_readings():
    (reading,) = after(scores.readings, {"actual": Y, "pred": LABEL, "prob": P}, threshold=0.3).readings
    assert (reading.scores, reading.uses_label, reading.model.cut) == (["prob"], False, 0.3)


@pytest.mark.parametrize(
    ("extra", "codes"),
    [(NUMBERS.b_pred, ["unused_columns"]), (GUESS - 0.5 - NOISE**2 / 9, []), (AMOUNT - GUESS, []), (20 + NOISE, [])],
)
def test_passed_over(extra, codes):
    plan = after(unused.passed_over, {"actual": AMOUNT, "pred": GUESS, "x": extra})
    assert [each.code for each in plan.notices] == codes


def test_an_unused_exposure_is_not_offered_as_a_model():
    assert not after(unused.passed_over, {"actual": AMOUNT, "pred": GUESS, "exposure": NUMBERS.b_pred}).notices


def test_weights():
    assert asked(after(rows.weights, BINARY.assign(sample_weight=1 + P))) == [("--weight", "sample_weight")]
    assert asked(after(rows.weights, BINARY.assign(sample_weight=1))) == []


def test_clusters_time_and_segments():
    table = BINARY.assign(shop_id=np.arange(300) % 30, date=pd.date_range("2024", periods=300), band=["b", "a"] * 150)
    assert columns(after(clusters.clusters, table), Role.CLUSTER) == ["shop_id"]
    assert len(after(rows.time, table).time.steps) == 300
    assert after(rows.segments, table, segment="band").levels[0].split.levels == ["a", "b"]


def test_a_name_of_a_loss_or_the_same_values_drop_no_model():
    table = NUMBERS.assign(
        pred_mae=GUESS + NOISE / 9, pred_onnx=GUESS, pred_diff=AMOUNT - GUESS, pred_quantile=GUESS - 1
    )
    assert grouped(after(unfit.derived_columns, table)) == [["a_pred"], ["b_pred"], ["pred_mae"], ["pred_onnx"]]


def test_each_model_s_own_ranking_is_no_key():
    def files(name):
        return [
            BINARY[["actual", each]].assign(**{name: BINARY[each].rank(method="first")}) for each in BINARY.columns[1:]
        ]

    plan = after(join.find_keys, *files("rank"))
    assert (plan.keys, asked(plan), asked(after(join.find_keys, *files("pos")))) == ((), [], [("--id", "pos")])


def test_several_cuts_of_one_score():
    table = {"actual": Y, "rf_prob": P, "pred_t30": 1 * (P > 0.3), "pred_t50": LABEL}
    assert asked(after(pairs.one_model_in_two_columns, table)) == [("--ignore", "pred_t30, pred_t50")]


def test_a_long_table_beside_its_truth_and_stacked_targets():
    predicted = stacked("model", "ab", id=range(300)).drop(columns="actual")
    assert after(long.long_table, {"id": range(300), "actual": Y}, predicted).model_columns == ("model",)
    assert asked(after(long.long_table, NUMBERS.assign(target=["cost", "revenue"] * 150))) == [
        ("--where", "target=cost")
    ]


def test_failure_codes():
    assert asked(after(task.failure_codes, BINARY.assign(a_prob=P.mask(Y.index < 9, -1)))) == [
        ("--where", "a_prob!=-1")
    ]
    assert asked(after(task.failure_codes, NUMBERS.assign(a_pred=GUESS.mask(Y.index < 9, -999)))) == [
        ("--where", "a_pred!=-999")
    ]
