"""The result as plain, frozen data. It is exactly what the JSON holds, and all that any report is drawn from."""

from datetime import datetime
from typing import Any, Literal, Self, TypeVar

import msgspec
from msgspec import field
from msgspec.structs import replace

from reporter.wording import Language, Phrase, phrase

FORMAT = 1
NO_LEVEL = phrase("(missing)").template  # the level of rows whose cell is empty
Outcome = Literal["better", "worse", "equivalent", "undecided"]
SampleKind = Literal["training", "tuning", "test", "later"]  # the last is out of time
Figures = list[float | None]


def level_words(name: str) -> str | Phrase:
    """A level's name is the user's text, but for the one that reporter gives."""
    return Phrase(name) if name == NO_LEVEL else name


class Record(msgspec.Struct, frozen=True):
    pass


class Notice(Record, frozen=True):
    code: str
    text: str
    phrase: Phrase

    @classmethod
    def of(cls, code: str, words: Phrase) -> Self:
        return cls(code, Language("en").tell(words), words)


class Estimate(Record, frozen=True):
    model: str
    metric: str
    class_name: str | None = field(name="class")
    segment: str | None
    level: str | None
    value: float | None
    low: float | None
    high: float | None
    reason: str | None


class Difference(Record, frozen=True):
    model: str
    reference: str
    metric: str
    segment: str | None
    level: str | None
    difference: float | None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    test: str | None = None
    outcome: Outcome = "undecided"
    # Widened for the number of comparisons, so that it excludes 0 exactly when `p_adjusted` is significant.
    low_adjusted: float | None = None
    high_adjusted: float | None = None
    detectable: float | None = None
    # Only with a margin: intervals that hold for all comparisons at once, as a claim of equivalence needs.
    low_joint: float | None = None
    high_joint: float | None = None
    caution: str | None = None  # why the adjusted figures are wider than the named test's


class ConfusionCell(Record, frozen=True):
    model: str
    actual: str
    predicted: str
    count: int | float


class Threshold(Record, frozen=True):
    model: str
    threshold: float
    tp: int | float
    fp: int | float
    fn: int | float
    tn: int | float
    net_benefit: float | None
    accuracy: float | None
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None


class FineThresholds(Record, frozen=True):
    """Steps between those of 0.01, for models whose probabilities are all small."""

    reach: dict[str, float]  # per such model, a round number that nearly all of its probabilities lie under
    rows: list[Threshold]
    treat_all: list[tuple[float, float | None]]  # each step's net benefit of calling every row positive


class BestThreshold(Record, frozen=True):
    aim: Literal["f1", "youden", "cost"]
    reached: float
    at: Threshold


class Verdict(Record, frozen=True):
    metric: str
    leader: str | None
    winner: str | None
    text: str
    phrase: Phrase
    # The leader minus the champion, or else the runner-up, with the adjusted interval that the text quotes.
    difference: float | None = None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return self.text


class Requirement(Record, frozen=True):
    rule: str
    value: float | None
    met: bool


class Curve(Record, frozen=True):
    """Points from the highest score down; `flagged` is the share of rows predicted positive."""

    model: str
    class_name: str = field(name="class")
    flagged: list[float]
    recall: list[float]
    false_positive_rate: list[float]
    precision: list[float]
    lift: list[float]
    threshold: Figures = []  # null within a run of tied scores


class Gain(Record, frozen=True):
    model: str
    decile: int
    rate: float
    captured: float
    lift: float


class Reliability(Record, frozen=True):
    model: str
    class_name: str = field(name="class")
    predicted: list[float]
    observed: list[float]
    band: list[tuple[float, float, float]] = []  # at a probability, the range of a calibrated model's curve


class Band(Record, frozen=True):
    """Rows with similar predictions. `observed` is their event rate or, in regression, their mean error."""

    model: str
    start: float
    end: float
    count: int | float
    predicted: float
    observed: float
    low: float | None
    high: float | None


class Distribution(Record, frozen=True):
    """A histogram of one class's scores or, where the class is null, of the errors."""

    model: str
    class_name: str | None = field(name="class")
    edges: list[float]
    shares: list[float]
    unit: float | None = None  # as in `Scatter`


class Scatter(Record, frozen=True):
    """The rows as points (`x`, `y`) or as square cells, which `shade` rates from 1 (few rows) to 6."""

    model: str
    kind: Literal["fit", "residuals"]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x: list[float]
    y: list[float]
    shade: list[str]  # a string of digits per row of cells, from the bottom up
    units: tuple[float | None, float | None] = (
        None,
        None,
    )  # for skewed amounts: an axis is even in asinh(value / unit)


class Level(Record, frozen=True):
    name: str
    rows: int
    too_small: bool
    psi: Figures  # per model; only between samples and over time
    kind: SampleKind | None = None
    is_judged: bool = True


class Segment(Record, frozen=True):
    column: str
    over_time: bool
    levels: list[Level]
    holds_samples: bool = False
    cut_from: str | None = None  # the model whose score the levels are bands of


class Backtest(Record, frozen=True):
    """A level's observed rate or mean against a model's mean prediction."""

    model: str
    segment: str
    level: str
    events: int | float | None
    observed: float
    predicted: float
    p_value: float | None  # of the Jeffreys test, against a rate that is higher than predicted


class Change(Record, frozen=True):
    """In a regression, a row is fixed where it gets closer, and broken where it gets further off."""

    model: str
    reference: str
    segment: str | None
    level: str | None
    both_right: int | float | None
    fixed: int | float
    broken: int | float
    both_wrong: int | float | None


class Swap(Record, frozen=True):
    """Where both models flag the same share of the rows: those that only the model flags, and only the reference."""

    model: str
    reference: str
    share: float
    swapped: int | float  # on each side
    rate_in: float | None
    rate_out: float | None
    ranks: list[str]  # as `Scatter.shade`: the model's ranks upwards, against the reference's


class Concentration(Record, frozen=True):
    """How much of the difference in a mean loss comes from the rows whose loss differs most."""

    model: str
    reference: str
    metric: str
    difference: float
    rows: int
    from_them: float


class Lorenz(Record, frozen=True):
    """By rising prediction: the share of the weight, and the share of the actual total that it holds."""

    model: str
    weight: list[float]
    actual: list[float]


class DoubleLift(Record, frozen=True):
    """The means in about ten bands of equal weight, by rising ratio of the model's prediction to the reference's."""

    model: str
    reference: str
    actual: list[float]
    predicted: list[float]
    reference_predicted: list[float]


class SeriesRecord(Record, frozen=True):
    """In how many series the model's MAE is under, over or equal to the reference's."""

    model: str
    reference: str
    won: int
    lost: int
    tied: int


class StepError(Record, frozen=True):
    model: str
    step: int  # ahead of the origin
    scaled_mae: float | None


class SeriesPath(Record, frozen=True):
    series: str
    times: list[str]
    actual: list[float]
    predicted: dict[str, list[float]]


class Forecasting(Record, frozen=True):
    series: int
    origins: int  # 0 where no column gives them
    records: list[SeriesRecord]
    steps: list[StepError]
    paths: list[SeriesPath]  # of the series in which the reference and its nearest rival differ most


class Fairness(Record, frozen=True):
    model: str
    segment: str
    level: str
    rows: int
    selection_rate: float | None = None
    selection_rate_low: float | None = None
    selection_rate_high: float | None = None
    true_positive_rate: float | None = None
    true_positive_rate_low: float | None = None
    true_positive_rate_high: float | None = None
    false_positive_rate: float | None = None
    false_positive_rate_low: float | None = None
    false_positive_rate_high: float | None = None
    selection_ratio: float | None = None
    selection_ratio_low: float | None = None
    selection_ratio_high: float | None = None
    mean_error: float | None = None
    mean_error_low: float | None = None
    mean_error_high: float | None = None

    def with_interval(self, name: str) -> tuple[float | None, float | None, float | None]:
        return getattr(self, name), getattr(self, f"{name}_low"), getattr(self, f"{name}_high")


class Slice(Record, frozen=True):
    """`rows` counts all judged rows in it. The difference is that of the rows which the search did not see."""

    model: str
    reference: str
    columns: list[str]
    text: str
    rows: int
    difference: float
    low: float | None
    high: float | None
    p_adjusted: float | None
    phrase: Phrase


class Search(Record, frozen=True):
    """The account of a search for slices."""

    columns: list[str]
    skipped: list[str]
    models: list[str]  # those that were compared with the reference
    searched_share: float  # of the rows
    candidates: int
    example_rows: int
    detectable: float | None  # the loss that would usually be found in a slice of that many rows


class FitValue(Record, frozen=True):
    """The primary metric in one fold of one run."""

    model: str
    fit: str
    value: float | None


class ColumnRole(Record, frozen=True):
    column: str
    role: Phrase
    model: str | None = None


class Input(Record, frozen=True):
    name: str
    given_as: str | None
    part: str | None  # the model whose rows these are, in a long table
    is_truth: bool
    sha256: str | None
    form: str
    rows_read: int
    rows_used: int
    left_out: list[Phrase]
    roles: list[ColumnRole]
    ignored: list[str]
    is_history: bool = False


class Rule(Record, frozen=True):
    """How a model's predicted class comes about, and what kind of score it gives."""

    model: str
    scores: Literal["probabilities", "scores"] | None
    phrase: Phrase
    threshold: float | None = None
    sign: str | None = None  # ≥, > or <: how a positive row's score stands to the threshold


class AlteryxTable(Record, frozen=True):
    columns: list[str]
    rows: list[list[str | float | None]]


class Comparison(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    version: str
    date: str | None
    title: str | None
    lang: Literal["en", "ja"]
    paper: Literal["a4", "letter"]
    options: dict[str, Any]
    notes: str | None
    fields: list[tuple[str, str]] = []  # of the review's record
    sections: list[str] = []  # those to show; none means all
    task: Literal["binary", "multiclass", "regression"]
    actual: str | None = None  # the column of true values
    rows: int
    weight: float | None = None  # of them all, where they are weighted
    classes: list[str]
    class_counts: list[int | float]
    positive: str | None
    models: list[str]
    rules: list[Rule]
    confidence: float
    margin: float | None
    champion: str | None
    reference: str | None
    dependence: Phrase
    headline: list[str]
    own_metrics: dict[str, bool] = {}  # the user's own losses, and whether higher is better
    verdict: Verdict
    findings: list[Notice]
    checks: dict[str, bool] = {}  # by the finding's code: whether these data let it be looked for
    notices: list[Notice]
    requirements: list[Requirement]
    inputs: list[Input]
    metrics: list[Estimate]
    baseline: dict[str, float | None]
    alteryx: AlteryxTable
    differences: list[Difference]
    pairs: list[Difference]
    segments: list[Segment]
    backtests: list[Backtest] = []
    changes: list[Change] = []
    swaps: list[Swap] = []
    concentrations: list[Concentration] = []
    fairness: list[Fairness] = []
    lorenz: list[Lorenz] = []
    double_lifts: list[DoubleLift] = []
    forecasting: Forecasting | None = None
    search: Search | None = None
    slices: list[Slice] = []
    fits: list[FitValue] = []
    confusion: list[ConfusionCell] = []
    thresholds: list[Threshold] = []
    treat_all: Figures = []  # the net benefit of calling every row positive, at each 0.01
    fine_thresholds: FineThresholds | None = None
    best_thresholds: list[BestThreshold] = []
    curves: list[Curve] = []
    gains: list[Gain] = []
    reliability: list[Reliability] = []
    bands: list[Band] = []
    distributions: list[Distribution] = []
    scatters: list[Scatter] = []

    @property
    def samples(self) -> Segment | None:
        return next((each for each in self.segments if each.holds_samples), None)

    @property
    def created(self) -> datetime:
        """For the formats that must bear a date."""
        return datetime.fromisoformat(self.date or "2000-01-01")

    def to_json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    def in_language(self, lang: str) -> Self:
        tell = Language(lang).tell
        Told = TypeVar("Told", Notice, Verdict, Slice)

        def retold(record: Told) -> Told:
            return replace(record, text=tell(record.phrase))

        return replace(
            self,
            lang=lang,
            verdict=retold(self.verdict),
            findings=[retold(finding) for finding in self.findings],
            notices=[retold(notice) for notice in self.notices],
            slices=[retold(each) for each in self.slices],
        )
