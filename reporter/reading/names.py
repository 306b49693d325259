"""What a column's name proposes. A name is split into words once, and the words are matched."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import lru_cache

from reporter.comparison import SampleKind


class Word(Enum):
    TRUTH = auto()
    PREDICTION = auto()
    PROBABILITY = auto()
    SCORE = auto()  # often a feature's too
    CONFIDENCE = auto()  # counts only beside a label that it fits
    LABEL = auto()  # the truth or a prediction
    FILLER = auto()
    DERIVED = auto()  # worked out from a prediction
    MEASURE = auto()  # that too, or what a model was fitted for: `pred_mae`
    SETTING = auto()  # tells models apart


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()))


# The first that matches counts. Accents are taken off before. Chinese and Japanese have no gaps between words.
_WORDS = {
    Word.DERIVED: _any_of(
        "lower upper lwr upr lo hi percentile decile rank band bucket std stddev sd var variance ci interval threshold "
        "erro?r?s? erreur fehler hata resid(u.*)?s? selisih accuracy (in)?correct sai.so .*(誤差|误差|残差|正确).*"
    ),
    Word.MEASURE: _any_of("loss quantile diff(erence)? delta hit match ape mae mse rmse"),
    Word.PROBABILITY: _any_of("y?prob(a|as|s|abil.*)? logits? softmax wahrscheinlichkeit .*(確率|概率|확률|вероятн).*"),
    Word.PREDICTION: _any_of(
        "[a-z]*pred(s|ict|icts|icted|ictions?)? pred(icc.*|ich.*|icao|icoes|iksi|it[aoe]?|izion.|ykcja) "
        "prev(is(?!ou).*|u) y?hat forecast(s|ed)? fcst fitted estimat(ed?|ion) estimad[ao] tahmin.* vorhersage "
        "(pro|pre)g?n[oó]s(e|es|tico|tiziert) prognoza voorspel.* du.(bao|đoan) "
        ".*(予測|预测|預測|예측|прогноз|предск|חזוי|תחזית).*"
    ),
    Word.TRUTH: _any_of(
        "actuals? y?true y?test(?<=ytest) truth groundtruth gt gold targets? obs observ(ed|ad[ao]) measured "
        "real(e|es)? reell?e? aktual gercek verdad(er|eir)[ao] wahr ist tatsachlich thuc.te "
        ".*(実績|正解|実測|目的変数|真实|真值|实际|标注|실제|정답|факт|истин).*"
    ),
    Word.SCORE: _any_of("scores? scored decision pd .*スコア"),
    Word.CONFIDENCE: _any_of("p conf confidence certainty likelihood risk .*(置信度|信頼度)"),
    Word.LABEL: _any_of("labels? y class(es)? outcome response expected"),
    Word.FILLER: _any_of("values? valor nilai hasil of ground"),
    Word.SETTING: _any_of("model(s|o|e|l)? algo(rithm)? learner method estimator classifier wflow config モデル 模型"),
}
PREDICTS = {Word.PREDICTION, Word.PROBABILITY, Word.SCORE}
_WORD = re.compile(r"(?i:thực tế|dự báo|dự đoán|sai số)|\d+|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+")

_ID = _any_of(
    "ids? uuid guid key index idx row row_?(index|number|num|no|names?) .+_(ids?|uuid|idx|index) id_.+ .*[^a-z]id "
    "(row|record|case|sample|subject|patient|customer|cust|client|user|member|person|passenger|employee|student"
    "|account|loan|policy|claim|order|transaction|app|application|store|item|product|session|image|doc)(id|_no|_number)"
)
_NOT_A_ROW_ID = _any_of(
    "(model|run|rep|repeat|fold|experiment|trial|wflow|class|label|.*_label|.*_class)_?(ids?|idx|index)"
)
_INDEX = _any_of(r"unnamed:[_\d]+ index_level_\d+ \d*_?\.\.\.\d+ c0")
_TIMES = [
    _any_of("timestamp date_?time time date ds 日時 日付"),
    _any_of(
        ".+_(date|timestamp|datetime) date_.+ minute day week month year_?(month|week) yyyymm quarter period year 年月"
    ),
]
_SERIES = _any_of("unique_id (time_?)?series(_?(id|name|key))? ts_id")
_ORIGIN = _any_of(
    "cut_?off(_(date|time|day))? (forecast|fcst)_(origin|made|start|creation)(_(date|time))? origin(_(date|time))? "
    "as_of(_date)? (issue|vintage|init|snapshot)_(date|time) vintage"
)
_FOLDS = _any_of(r"(k|cv|outer|test|val)?_?fold(_?(id|index|idx|no|num|number))? resample cv(_?split)?")
_RUNS = _any_of(
    r"(rep(eat|etition|licate)?|run|trial|iter(ation)?|boot(strap)?)(_?(id|index|idx|no))? (random_?)?seed random_state"
)
_BOOKKEEPING = _any_of(
    "split set sample partition usage (sample_|case_)?weights? hour cutoff exposure is_?(train|test|valid|holdout).* "
    "notes? remarks? comments? name description memo 備考 (model|experiment|wflow)_?id"
)
_SAMPLE = _any_of("(data_?)?(split|set|sample|partition|subset)(_?(type|name|flag))? usage partind train_?(or_)?test")
_SAMPLE_KINDS: dict[SampleKind, re.Pattern[str]] = {
    "training": _any_of(
        "train(ed|ing)? trn tr development develop estimation build fit(ting)? insample analysis learn(ing)? "
        "modell?ing entrenamiento treino treinamento apprentissage entra[iî]nement e[gğ]itim latih "
        "(学習|訓練|训练|학습|обуч).*"
    ),
    "tuning": _any_of(
        "val(id|idate|idation|idaci[oó]n|a[cç][aã]o|idasi)? vld tun(e|ing) dev calibration (検証|验证|검증|валид).*"
    ),
    "later": _any_of("oot.* outoftime(test|validation)? ootv backtest"),
    "test": _any_of(
        "test(ed|ing|e)? tst te h[oe]ldout eval(uation)? oos outofsample oof assessment "
        "external unseen intime(test|validation)? prueba uji (テスト|評価|测试|테스트|тест).*"
    ),
}
_WEIGHT = _any_of("(sample|sampling|case|row|obs|instance|survey)_?(weights?|wg?t)")
_COUNT = _any_of(
    "n counts? cnt freq(uency)? cases (n|num|number)_?(of_)?(cases|rows|obs|records|samples) (row|case|record)_?count "
    "件数 度数 anzahl"
)
_FOLD = _any_of(r"(fold|resample|repeat|bootstrap|slice)_?\d+(_rep\d+)?")

MISSING = {"", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "nat", "?", ".", "-"}


@lru_cache(1 << 16)
def folded(name: str) -> str:
    """A name without its letter case, padding and full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@lru_cache(1 << 16)
def squashed(name: str) -> str:
    """Also without the gaps between its words, so that `customer_id` is `CustomerID`."""
    return re.sub(r"(?<=[a-z])[ ._]+(?=[a-z])", "", folded(name))


def _snake(name: str) -> str:
    return re.sub(r"[ .\-]+", "_", folded(name)).strip("_")


@lru_cache(1 << 16)
def words(name: str) -> tuple[str, ...]:
    """Split at gaps, brackets, digits and changes of case."""
    return tuple(map(folded, _WORD.findall(name)))


@lru_cache(1 << 16)
def kind_of(word: str) -> Word | None:
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(word))))
    return next((kind for kind, pattern in _WORDS.items() if pattern.fullmatch(bare)), None)


@lru_cache(1 << 16)
def kinds(name: str) -> frozenset[Word | None]:
    """None stands for any word that we do not know."""
    return frozenset(map(kind_of, words(name)))


def is_actual(name: str) -> bool:
    """`actual`, `y_true` or `Gold Label`: nothing in it but words for the truth."""
    only_truth = Word.TRUTH in kinds(name) and kinds(name) <= {Word.TRUTH, Word.LABEL, Word.FILLER}
    return only_truth or words(name) == ("y", "test")


def may_be_actual(name: str) -> bool:
    """`label`, `real_sales` or `Nilai Aktual`, but not `prob_true`."""
    if is_actual(name) or (len(words(name)) == 1 and kinds(name) == {Word.LABEL}):
        return True
    if words(name)[:1] == ("correct",) and len(words(name)) > 1 and not kinds(name) & PREDICTS:
        return bool({"answer", "label", "class", "choice", "option", "candidate"} & set(words(name)))
    ends = [kind_of(word) for word in words(name)[:1] + words(name)[-1:]]
    says_more = kinds(name) & {Word.PREDICTION, Word.DERIVED} or (ends[:1] != [Word.TRUTH] and kinds(name) & PREDICTS)
    return Word.TRUTH in ends and not says_more


def is_derived(name: str) -> bool:
    return Word.DERIVED in kinds(name) or (Word.MEASURE in kinds(name) and not kinds(name) & PREDICTS)


def is_prediction(name: str) -> bool:
    is_runner_up = re.search(r"(?i)top.?([2-9nk]|1\d)(?![a-z])", name)
    return bool(kinds(name) & PREDICTS) and not (Word.DERIVED in kinds(name) or may_be_actual(name) or is_runner_up)


@lru_cache(1 << 16)
def stem(name: str) -> str:
    """Without the usual words at its ends: `forest` of `y_pred_forest`, and `Blend(A+B)` of `pred_Blend(A+B)`."""
    found = list(_WORD.finditer(name))
    own = [
        each
        for each in found
        if kind_of(each[0]) in (None, Word.SETTING, Word.DERIVED, Word.MEASURE) or each[0] in ("risk", "pd")
    ]
    if not own:
        return ""
    start, end = own[0].start(), own[-1].end()
    unclosed = name.count("(", start, end) + name.count("[", start, end) - len(re.findall(r"[)\]]", name[start:end]))
    return name[start : end + max(unclosed, 0)]


def holds_name(name: str, other: str) -> bool:
    """Whether the words of the other name, less its usual ones, run through this name."""
    part, whole = words(stem(other)), words(name)
    return bool(part) and any(whole[at : at + len(part)] == part for at in range(len(whole)))


def is_id(name: str) -> bool:
    named_so = _ID.fullmatch(_snake(name)) or re.search(r"[a-z](Id|ID)$|^ID[a-z]", name.strip())
    return bool(named_so) and not _NOT_A_ROW_ID.fullmatch(_snake(name)) and not is_index(name)


def is_index(name: str) -> bool:
    """A column with no name of its own, as pandas and R save their row labels."""
    return bool(_INDEX.fullmatch(_snake(name))) and name != "c0"


def time_columns(columns: Iterable[str]) -> list[str]:
    """The likeliest first."""
    columns = sorted(columns, key=is_origin)
    return [name for usual in _TIMES for name in columns if usual.fullmatch(_snake(name))]


def is_series(name: str) -> bool:
    return bool(_SERIES.fullmatch(_snake(name)))


def are_forecasts(columns: Iterable[str]) -> bool:
    """The cross-validation table of statsforecast and its kin, whose other columns are the models."""
    return {"unique_id", "ds", "cutoff", "y"} <= set(map(_snake, columns))


def is_origin(name: str) -> bool:
    return bool(_ORIGIN.fullmatch(_snake(name)))


def is_resampling(name: str) -> bool:
    return names_folds(name) or names_runs(name)


def names_folds(name: str) -> bool:
    return bool(_FOLDS.fullmatch(_snake(name)))


def names_runs(name: str) -> bool:
    return bool(_RUNS.fullmatch(_snake(name)))


def is_exposure(name: str) -> bool:
    return words(name) == ("exposure",)


def is_bookkeeping(name: str) -> bool:
    kept_track = time_columns([name]) or is_resampling(name) or is_weight(name) or _BOOKKEEPING.fullmatch(_snake(name))
    return is_series(name) or is_origin(name) or is_id(name) or is_index(name) or bool(kept_track)


def is_sample(name: str) -> bool:
    return bool(_SAMPLE.fullmatch(_snake(name)))


def sample_kind(level: str) -> SampleKind | None:
    """Of a value such as `1_Training` or `Out-of-time sample`."""
    own = "".join(word for word in words(level) if not word.isdigit() and word not in ("x", "y", "df", "csv"))
    own = re.sub("(data)?(set|split|sample|data|rows)$", "", own) if own not in ("insample", "outofsample") else own
    return next((kind for kind, pattern in _SAMPLE_KINDS.items() if pattern.fullmatch(own)), None)


def flagged_sample(name: str) -> SampleKind | None:
    """The sample that a flag such as `is_test` marks."""
    alone = "train|training|test|holdout|oot|in_?sample|out_of_sample"
    found = re.fullmatch(
        rf"({alone})(?:_set|_sample)?|(?:is|in|used_for|used_in)_?(.+)|(.+)_(?:flag|ind)", _snake(name)
    )
    return sample_kind(found[found.lastindex or 0]) if found else None


def name_samples(stems: Sequence[str]) -> bool:
    """Whether files such as `train` and `test`, or `gbm_train` and `gbm_oot`, are samples of one table."""
    kinds = [{sample_kind(word) for word in words(stem)} - {None} for stem in stems]
    rests = {tuple(word for word in words(stem) if not sample_kind(word)) for stem in stems}
    return all(kinds) and len(rests) == 1 and {"training"} in kinds and any(each != {"training"} for each in kinds)


def is_weight(name: str) -> bool:
    return bool(_WEIGHT.fullmatch(_snake(name)))


def is_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(_snake(name)))


def is_fold(cell: str) -> bool:
    return bool(_FOLD.fullmatch(_snake(cell)))


def is_known(name: str) -> bool:
    """A name that shows its row to be the header."""
    is_short = len(name) < 40 and len(words(name)) <= 4 and " " not in name.strip()
    says_so = is_short and (kinds(name) & PREDICTS or {"label"} & set(words(name)))
    return bool(says_so) or is_id(name) or (is_actual(name) and folded(name) not in ("real", "true"))


def parts_of(specs: Iterable[str], columns: Sequence[str]) -> list[str]:
    """The names and globs in comma lists. A column's own name may hold a comma."""
    return [part for spec in specs for part in ([spec] if spec in columns else spec.split(","))]


def sure_features(columns: Sequence[str], specs: Iterable[str]) -> list[str]:
    """Those that --explore picks out and that cannot be anything else. A bare * takes only what other rules leave."""
    patterns = [folded(part) for part in parts_of(specs, columns) if part.strip() != "*"]
    return [
        column
        for column in columns
        if not (is_actual(column) or is_id(column) or is_bookkeeping(column))
        and not kinds(column) & {Word.PREDICTION, Word.PROBABILITY}
        and any(folded(column) == each or fnmatchcase(folded(column), each) for each in patterns)
    ]
