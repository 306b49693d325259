"""The usual names of columns and classes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(1 << 16)
def folded(name: str) -> str:
    """A name without its letter case, padding and full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _snake(name: str) -> str:
    return re.sub(r"[ .\-]+", "_", folded(name)).strip("_")


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()))


# A name of the second kind is the truth only where none of the first is there.
_ACTUAL = _any_of(
    "actuals? y_?true y_?test truth ground_?truth targets? obs observed true y_actual y_obs "
    "(actual|true|observed|gold)_(label|class|value|y)s? 実績値? 正解(ラベル|値)? 実測値 目的変数"
)
_PERHAPS_ACTUAL = _any_of("labels? y class outcome response gold actual_.+ .+_actual true_.+ .+_true")
_ID = _any_of(
    "id uuid guid key index idx row row_?(index|number|num|no|names?) .+_(id|uuid) id_.+ .*[^a-z]id "
    "(row|record|case|sample|subject|patient|customer|cust|client|user|member|person|passenger|employee|student"
    "|account|loan|policy|claim|order|transaction|app|application|store|item|product|session|image|doc)id"
)
_NOT_A_ROW_ID = _any_of("(model|run|fold|experiment|trial|wflow)_?id")
_INDEX = _any_of(r"unnamed:[_\d]+ __index_level_\d+__ \d*_?\.\.\.\d+ _c0")
_TIMES = [
    _any_of("timestamp date_?time time date ds 日時 日付"),
    _any_of(".+_(date|timestamp|datetime) date_.+ minute day week month year_?month yyyymm quarter period year 年月"),
]
_BOOKKEEPING = _any_of(
    "k?fold(_id)? cv_?fold resample rep(eat)? split set sample partition usage (sample_|case_)?weights? hour "
    "is_?(train|test|valid|holdout).* (is_)?correct "
    "notes? remarks? comments? name description memo 備考 (model|run|experiment|trial|wflow)_?id"
)
_SAMPLE = _any_of("(data_?)?(split|set|sample|partition)(_?(type|name|flag))? usage")
_TRAINING_FLAG = _any_of("is_?train(ing)?")
_WEIGHT = _any_of("(sample|sampling|case|row)_?weights?")
_FOLD = _any_of(r"(fold|resample|repeat|bootstrap|slice)_?\d+")
_MODEL_COLUMN = _any_of("model(_?(name|id))? algorithm learner method estimator classifier wflow_id config モデル")

PROBABILITY_WORDS = {"prob", "probs", "proba", "probability", "probabilities", "確率"}
SCORE_WORDS = PROBABILITY_WORDS | {"score", "scores", "logit", "スコア"}
PREDICTION_WORDS = SCORE_WORDS | {
    *("pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "hat"),
    *("forecast", "fitted", "estimate", "label", "予測", "予測値", "予測確率"),
}
# What is worked out from a prediction, and is no model of its own.
DERIVED_WORDS = {
    *("lower", "upper", "lwr", "upr", "lo", "hi", "percentile", "decile", "rank", "band", "bucket"),
    *("error", "err", "residual", "residuals", "resid", "accuracy"),
}
FILLER_WORDS = {"y", "class", "value", "p", "of"}

MISSING = {"", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "nat", "?", ".", "-"}
TRUE = {"1", "yes", "y", "t", "positive", "pos", "+", "ja", "oui", "si", "sí", "はい", "あり", "有", "陽性"}
FALSE = {"0", "-1", "no", "n", "f", "negative", "neg", "nein", "non", "いいえ", "なし", "無", "陰性"}
EVENTS = {"bad", "default", "defaulted", "fraud", "fraudulent", "churn", "churned", "spam", "malignant", "event"}
TRAINING = {"train", "training", "in-sample"}
DEVELOPMENT = TRAINING | {"dev", "development", "build", "in-time", "reference", "baseline"}
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean", "合計", "総計", "平均"}
SUBTOTAL = r"(\s(total|average)|sub-?total|ergebnis|小計|集計):?$"


@lru_cache(1 << 16)
def squashed(name: str) -> str:
    """Also without the gaps between its words, so that `customer_id` is `CustomerID`."""
    return re.sub(r"(?<=[a-z])[ ._]+(?=[a-z])", "", folded(name))


def actual_candidates(columns: Iterable[str]) -> list[str]:
    columns = list(columns)
    sure, perhaps = (
        [name for name in columns if usual.fullmatch(_snake(name))] for usual in (_ACTUAL, _PERHAPS_ACTUAL)
    )
    return sure or perhaps


def is_id(name: str) -> bool:
    named_so = _ID.fullmatch(_snake(name)) or re.search(r"[a-z](Id|ID)$", name.strip())
    return bool(named_so) and not _NOT_A_ROW_ID.fullmatch(_snake(name)) and not is_index(name)


def is_index(name: str) -> bool:
    """A column with no name of its own, as pandas and R save their row labels."""
    return bool(_INDEX.fullmatch(_snake(name)))


def time_columns(columns: Iterable[str]) -> list[str]:
    """The likeliest first."""
    columns = list(columns)
    return [name for usual in _TIMES for name in columns if usual.fullmatch(_snake(name))]


def is_bookkeeping(name: str) -> bool:
    return is_id(name) or is_index(name) or bool(time_columns([name]) or _BOOKKEEPING.fullmatch(_snake(name)))


def is_sample(name: str) -> bool:
    return bool(_SAMPLE.fullmatch(_snake(name)))


def is_development(level: str) -> bool:
    return folded(level) in DEVELOPMENT


def is_training_flag(name: str) -> bool:
    return bool(_TRAINING_FLAG.fullmatch(_snake(name)))


def is_weight(name: str) -> bool:
    return bool(_WEIGHT.fullmatch(_snake(name)))


def is_fold(cell: str) -> bool:
    return bool(_FOLD.fullmatch(_snake(cell)))


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and folded(cell).rstrip(":") in TOTALS


def names_a_model(name: str) -> bool:
    return bool(_MODEL_COLUMN.fullmatch(_snake(name)))


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name))


def has_word(name: str, among: set[str]) -> bool:
    return not among.isdisjoint(words(name))


def numbers_a_class(name: str, target: str) -> bool:
    """The 0 of `prob_0` or `class_0_score` is a class. That of `m0_prob` or `prob_v0` numbers a model."""
    before = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\d[\d.]*\D*$", "", name)))
    return not before or "=" in name or before[-1] in {*PREDICTION_WORDS, *FILLER_WORDS, "confidence", *words(target)}


def is_known(name: str) -> bool:
    """A name that shows its row to be the header."""
    parts = words(name)
    is_prediction = 0 < len(parts) <= 3 and " " not in name.strip() and has_word(name, PREDICTION_WORDS)
    return is_prediction or is_id(name) or bool(_ACTUAL.fullmatch(_snake(name)))
