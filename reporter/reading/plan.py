"""How the data is to be read: all that the rules and the executor share."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import Any, Self

from msgspec import Struct, field
from msgspec.structs import replace

from reporter.comparison import Notice
from reporter.errors import InputError, quoted
from reporter.reading.classes import Classes
from reporter.reading.names import squashed
from reporter.reading.table.base import Table
from reporter.reading.table.keys import Key
from reporter.reading.table.times import TimeFormat
from reporter.summaries.batch import Array, CrossValidation, Feature, Model, Split
from reporter.wording import Language, Phrase


class Role(Enum):
    ACTUAL = auto()
    PREDICTION = auto()  # a number; in a classification, a model's column until its values have been looked at
    LABEL = auto()
    SCORE = auto()
    CONFIDENCE = auto()  # the probability of the label beside it
    ID = auto()
    MODEL_NAME = auto()
    WEIGHT = auto()
    COUNT = auto()
    SEGMENT = auto()
    FEATURE = auto()
    SAMPLE = auto()
    FOLD = auto()
    RUN = auto()
    CLUSTER = auto()
    TIME = auto()
    SERIES = auto()
    ORIGIN = auto()
    BOUND = auto()  # an end of a prediction interval
    FILTER = auto()
    UNUSED = auto()


OF_A_MODEL = (Role.PREDICTION, Role.LABEL, Role.SCORE, Role.CONFIDENCE)


class Basis(IntEnum):
    """What speaks for a role, the weakest first."""

    VALUES = auto()
    NAME = auto()
    LAYOUT = auto()
    OPTION = auto()


class Assignment(Struct, frozen=True):
    source: int
    column: str
    role: Role
    why: Phrase
    basis: Basis = Basis.NAME
    model: str | None = None  # until the models are named, any text that its columns share
    class_name: str | None = None
    is_named: bool = False  # `model` is the name that --predicted gave


Answer = tuple[tuple[str, str], ...]  # options with their values; a switch has ""


class Question(Struct, frozen=True):
    text: Phrase
    answers: tuple[Answer, ...]  # the likeliest first

    @property
    def option(self) -> str:
        return self.answers[0][0][0]

    @property
    def choices(self) -> list[str]:
        """The answers that use `option`. One that repeats it has its values joined by commas."""
        return [
            ", ".join(value for _, value in answer if value) for answer in self.answers if answer[0][0] == self.option
        ]

    def __str__(self) -> str:
        typed = [
            " ".join(f"{flag} {quoted(value)}" if value else flag for flag, value in each) for each in self.answers
        ]
        return f"{Language('en').tell(self.text)} Give {', or '.join(typed)}."


def each_of(option: str, values: Iterable[str]) -> list[Answer]:
    """An answer per value, and no more than a person would read."""
    return [all_of(option, [value]) for value in values][:8]


def all_of(option: str, values: Iterable[str]) -> Answer:
    return tuple((option, value) for value in values)


class Reading(Struct, frozen=True):
    """How one model's columns become its predictions."""

    model: Model
    source: int
    rule: Phrase | None = None  # for a classification: how its predicted class comes about
    scores: Sequence[str | None] = ()  # per scored class; None for a class that it gives no probability
    label: str | None = None
    uses_label: bool = True
    confidence_scale: float | None = None  # the value of a certain label, where the score is the confidence in it
    rival: str | None = None  # the negative class's score, where the higher of two decides
    threshold: tuple[float, str] | None = None  # as its owner knows it, with the sign of a positive row's score
    bounds: Sequence[str] = ()  # for each of the model's levels, the lower and the upper end


class Levels(Struct, frozen=True):
    split: Split
    of: Assignment
    codes: Mapping[str, int] | None  # None for periods, which follow from the time
    of_step: Array | None = None


class Time(Struct, frozen=True):
    of: Assignment
    format: TimeFormat
    steps: Array


class Binning(Struct, frozen=True):
    """How a feature's cells become its bins. The last bin is for missing values."""

    feature: Feature
    of: Assignment
    codes: Mapping[str, int] | None = None  # for categories; the rare ones share the bin before the last
    edges: tuple[float, ...] = ()  # for numbers and dates
    time_format: TimeFormat | None = None


class Plan(Struct, frozen=True):
    assignments: tuple[Assignment, ...] = ()
    questions: tuple[Question, ...] = ()  # the rest of the plan takes each one's first answer
    notices: tuple[Notice, ...] = ()
    model_columns: tuple[str, ...] = ()  # where a table is long, and must be planned again model by model
    keys: tuple[Key, ...] = ()  # per source; none for a single table or a join by row order
    task: str = ""  # "classification" until the classes are counted
    classes: Classes = field(default_factory=lambda: Classes([], {}))
    positive: int = 0
    # The class of each text in the columns of true values and of labels, by source and column.
    class_of: Mapping[tuple[int, str], Mapping[str, str]] = field(default_factory=dict)
    readings: tuple[Reading, ...] = ()
    time: Time | None = None
    origin: Time | None = None
    levels: tuple[Levels, ...] = ()  # the samples first, if there are any
    seen: tuple[Levels, ...] = ()  # further columns that mark samples; a judged row must be judged by each
    resamples: CrossValidation | None = None
    fit_levels: tuple[Levels, ...] = ()  # runs, then folds, where each fit has rows enough for figures of its own
    binnings: tuple[Binning, ...] = ()
    skipped_features: tuple[str, ...] = ()
    listed: tuple[tuple[int, str], ...] | None = None  # the ids, by source and column, where rows are to be listed

    @property
    def samples(self) -> Levels | None:
        return next((each for each in self.levels if each.split.judged), None)

    def having(self, *roles: Role, source: int | None = None) -> list[Assignment]:
        return [each for each in self.assignments if each.role in roles and source in (None, each.source)]

    @property
    def actual(self) -> Assignment:
        return self.having(Role.ACTUAL)[0]

    def distinct(self, role: Role) -> list[Assignment]:
        """Of a column that several tables have, the first."""
        first: dict[str, Assignment] = {}
        for each in self.having(role):
            first.setdefault(squashed(each.column), each)
        return list(first.values())

    def models(self, source: int | None = None) -> list[list[Assignment]]:
        """Each model's columns."""
        models: dict[tuple[int, str | None], list[Assignment]] = {}
        for each in self.having(*OF_A_MODEL, source=source):
            models.setdefault((each.source, each.model), []).append(each)
        return list(models.values())

    def free(self, source: int, table: Table) -> list[str]:
        taken = {each.column for each in self.assignments if each.source == source}
        return [column for column in table.columns if column not in taken]

    def assign(self, assignments: Iterable[Assignment]) -> Self:
        return replace(self, assignments=(*self.assignments, *assignments))

    def change(self, chosen: Iterable[Assignment], **changes: Any) -> Self:
        """The same columns in the same roles as `chosen`, with these fields changed."""
        places = {(each.source, each.column, each.role) for each in chosen}
        changed = (replace(a, **changes) if (a.source, a.column, a.role) in places else a for a in self.assignments)
        return replace(self, assignments=tuple(changed))

    def set_aside(self, chosen: Iterable[Assignment], why: Phrase) -> Self:
        return self.change(chosen, role=Role.UNUSED, why=why, model=None, class_name=None)

    def ask(self, text: Phrase, *answers: Answer) -> Self:
        if any(each.answers == answers for each in self.questions):
            return self
        return replace(self, questions=(*self.questions, Question(text, answers)))

    def note(self, code: str, words: Phrase) -> Self:
        return replace(self, notices=(*self.notices, Notice.of(code, words)))

    def check_answered(self) -> None:
        if self.questions:
            raise InputError(" ".join(map(str, self.questions)), self.questions)
