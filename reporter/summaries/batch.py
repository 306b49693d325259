"""Aligned rows as arrays, and the description of what they hold."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from msgspec import Struct, field
from msgspec.structs import asdict
from numpy.typing import NDArray

from reporter.comparison import SampleKind
from reporter.wording import Phrase

Array = NDArray[Any]
ENOUGH_CLUSTERS = 20


class Model(Struct, frozen=True):
    name: str
    has_labels: bool = False
    has_scores: bool = False
    has_probabilities: bool = False
    # A score for the negative class is stored negated, which keeps its order exact where 1 - p would round.
    is_negated: bool = False
    cut: float | None = None  # positive from this value of `scaled` up
    levels: tuple[float, ...] = ()  # of its prediction intervals

    @property
    def score_kind(self) -> Literal["probabilities", "scores"] | None:
        return "probabilities" if self.has_probabilities else "scores" if self.has_scores else None

    def scaled(self, score: Array) -> Array:
        """A stored score as the positive class's probability, where it is one."""
        return np.round(1 + score, 15) if self.is_negated and self.has_probabilities else score

    def as_given(self, score: Array) -> Array:
        """A stored score as its owner knows it or, for a probability, as the positive class's."""
        return 0 - score if self.is_negated and not self.has_probabilities else self.scaled(score)


class Split(Struct, frozen=True):
    """A column whose levels each get results of their own."""

    column: str
    levels: list[str]
    over_time: bool = False
    # Where the levels are samples: the kind of each, and those whose rows the overall figures are of.
    kinds: tuple[SampleKind | None, ...] = ()
    judged: tuple[int, ...] = ()
    is_protected: bool = False  # --fairness names it


class Condition(Struct, frozen=True):
    bins: range
    words: Phrase
    is_double: bool = False  # two limits, so that it takes no further condition


class Feature(Struct, frozen=True):
    """A column to search for slices. Each row has the number of one of its bins."""

    column: str
    bins: int
    conditions: tuple[Condition, ...]


class Cluster(Struct, frozen=True):
    column: str
    is_few: bool  # too few for their variance to be trusted alone
    is_guessed: bool


class CrossValidation(Struct, frozen=True):
    """The models were fitted anew for each fold of each run. One such part of the rows is a fit."""

    fold: str | None
    run: str | None
    fits: int
    folds: int  # levels, which number the fits within a run
    repeats: float  # how many fits a record is in
    is_guessed: bool
    has_split: bool  # the last split has a level per fit


class Forecasts(Struct, frozen=True):
    """The rows are forecasts of one series or several, perhaps from several origins."""

    series_column: str | None
    names: list[str]
    naive_errors: Array | None  # per series, from its history; NaN where that gives none
    origin_column: str | None
    origins: int
    periods: int  # stretches of origins whose horizons do not overlap much
    times: Array  # of each step, as numbers or as seconds
    are_dates: bool


class Setup(Struct, frozen=True):
    task: str
    models: list[Model]
    classes: list[str]
    positive: int = 0
    weight: str | None = None
    clusters: tuple[Cluster, ...] = ()
    time: str | None = None
    time_is_guessed: bool = False
    steps: int = 0
    horizon: int | None = None
    splits: tuple[Split, ...] = ()
    resamples: CrossValidation | None = None
    features: tuple[Feature, ...] = ()
    skipped_features: tuple[str, ...] = ()
    forecasts: Forecasts | None = None

    @property
    def has_many_series(self) -> bool:
        return self.forecasts is not None and len(self.forecasts.names) > 1

    @property
    def segments(self) -> tuple[Split, ...]:
        return self.splits[:-1] if self.resamples and self.resamples.has_split else self.splits

    @property
    def scored_classes(self) -> list[int]:
        """The class that each of a model's score columns stands for."""
        return [self.positive] if self.task == "binary" else list(range(len(self.classes)))


Scope = tuple[int, int] | None  # a split and one of its levels, or None for the whole data


class Batch(Struct):
    actual: Array  # class numbers, or the true values
    scores: list[list[Array]]  # per model: a column per scored class, or the one column of predicted values
    labels: list[Array | None]  # per model: class numbers, where the input has its own
    weight: Array | None
    clusters: list[Array]
    step: Array | None  # the place of the row's time among all times
    levels: list[Array]  # per split
    placements: list[Array | None]  # per model: DeLong's placements, once a binary model has been ranked
    is_judged: Array | None = None  # where the first split holds samples, and some of them are not judged
    count: Array | None = None  # where a row stands for several cases; `weight` is then that of them all
    features: list[Array] = field(default_factory=list)
    bounds: list[list[Array]] = field(default_factory=list)  # per model: each level's lower and upper ends, in turn
    # Of forecasts: the row's series, the place of its time among all times, and how many steps ahead that is.
    series: Array | None = None
    moment: Array | None = None
    ahead: Array | None = None
    seed: int = 0

    def __len__(self) -> int:
        return len(self.actual)

    def pick(self, rows: slice | Array, seed: int = 0) -> "Batch":
        def each(column: Any) -> Any:
            if isinstance(column, list):
                return [each(part) for part in column]
            if column is None:
                return None
            return column[rows] if isinstance(rows, slice) else column.take(rows)

        return Batch(**{name: each(column) for name, column in asdict(self).items() if name != "seed"}, seed=seed)

    def by_scope(self) -> dict[Scope, "Batch"]:
        """Rows that are not judged are in the scope of their own sample, and in no other."""
        judged = self if self.is_judged is None else self.pick(np.flatnonzero(self.is_judged), self.seed)
        parts: dict[Scope, Batch] = {None: judged} if len(judged) else {}
        for split in range(len(self.levels)):
            batch = judged if split else self
            order = np.argsort(batch.levels[split], kind="stable")
            for number, rows in enumerate(np.split(order, np.cumsum(np.bincount(batch.levels[split]))[:-1])):
                if len(rows):
                    parts[split, number] = batch.pick(rows, self.seed)
        return parts

    def weighted(self, values: Array) -> Array:
        return values if self.weight is None else values * self.weight

    def doubly_weighted(self, values: Array) -> Array:
        """For sums over the cases of w² times a value."""
        values = self.weighted(self.weighted(values))
        return values if self.count is None else values / self.count

    def cases(self, values: Array) -> Array:
        """A value per case. Only for few of them."""
        return values if self.count is None else values.repeat(self.count)

    def predicted_class(self, setup: Setup, number: int) -> Array:
        model = setup.models[number]
        labels = self.labels[number]
        scores = self.scores[number]
        if labels is not None:
            return labels
        if model.cut is not None:
            is_positive = model.scaled(scores[0]) >= model.cut
            return (is_positive if setup.positive else ~is_positive).view(np.int8)
        best, highest = np.zeros(len(self), np.int16), scores[0].copy()
        for code, column in enumerate(scores[1:], 1):
            np.maximum(best, (column > highest) * np.int16(code), out=best)  # a tie stays with the first class
            np.maximum(highest, column, out=highest)
        return best


Job = Callable[[Batch], Any]
