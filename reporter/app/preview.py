"""The plan as the page shows it: each column's values and role, the questions, and what there is to choose from."""

import re

from msgspec import Struct, field
from msgspec.structs import replace

from reporter.app.choices import Arguments, Choices
from reporter.app.models import file_of, request_of
from reporter.errors import InputError, quoted
from reporter.metrics.declaration import METRICS, PARAMETERISED, metric_named
from reporter.options import Options
from reporter.reading.execute.account import role_words
from reporter.reading.plan import OF_A_MODEL, Plan, Question, Role
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.review import Review
from reporter.wording import Phrase

SHOWN_VALUES, MOST_SEGMENT_LEVELS, MOST_SEGMENTS = 3, 30, 24


class Column(Struct, frozen=True):
    name: str
    values: list[str]
    is_few_levels: bool
    role: Phrase | None = None
    why: Phrase | None = None
    names_a_model: bool = False  # it is the first column of one


class FilePreview(Struct, frozen=True):
    form: str
    rows: int
    columns: list[Column]
    is_split: bool  # into models, by its sheets or by a column

    def joined(self, other: "FilePreview") -> "FilePreview":
        """With another part of the same file."""
        known = {column.name for column in self.columns}
        columns = [*self.columns, *(column for column in other.columns if column.name not in known)]
        return FilePreview(
            self.form if self.form == other.form else self.form.partition(" (")[0],
            self.rows + other.rows,
            columns,
            True,
        )


class Problem(Struct, frozen=True):
    text: str
    file: str | None = None
    column: str | None = None


class Preview(Struct, frozen=True):
    sheets: dict[str, FilePreview] = field(default_factory=dict)  # by file
    problems: list[Problem] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notices: list[Phrase] = field(default_factory=list)
    task: str = ""
    classes: list[str] = field(default_factory=list)
    positive: str | None = None
    models: dict[str, frozenset[str]] = field(default_factory=dict)  # each with the places of its columns
    metrics: dict[str, Phrase] = field(default_factory=dict)
    segments: list[str] = field(default_factory=list)

    def with_error(self, error: InputError) -> "Preview":
        """An error names its place, and is shown there."""
        if error.questions:
            return replace(self, questions=error.questions)
        text = str(error)
        said = text.partition("ts columns are")[0]  # what follows is a list of them all
        named = [file for file in self.sheets if re.search(rf"(?<![\w.]){re.escape(file)}(?!\w)", said)]
        file = min(named, key=said.index, default=None)
        places = [(f, c.name) for f in ([file] if file else self.sheets) for c in self.sheets[f].columns]
        file, column = next(
            ((f, c) for f, c in places if f"olumn {quoted(c)}" in said or said.startswith(quoted(c))), (file, None)
        )
        return replace(self, problems=[*self.problems, Problem(text, file, column)])


def read(choices: Choices) -> Preview:
    """A file that cannot be opened is left out, so that the others can be shown."""
    try:
        return _planned(request_of(choices))
    except InputError as error:
        problems = [Problem(text, file) for file in choices.files if (text := _fault_of(file, choices))]
        rest = tuple(file for file in choices.files if file not in [each.file for each in problems])
        if not problems or error.questions:
            return _unplanned(choices).with_error(error)
        others = read(replace(choices, files=rest)) if rest else Preview()
        return replace(others, problems=[*problems, *others.problems])


def _alone(file: str, choices: Choices) -> list[Source]:
    wanted = ("no_header", "encoding", "delimiter", "decimal", "sheet")
    return Review(f"./{file}", None, {k: v for k, v in choices.request().options.items() if k in wanted}).open()


def _fault_of(file: str, choices: Choices) -> str | None:
    try:
        _alone(file, choices)
    except InputError as error:
        return str(error)
    return None


def _unplanned(choices: Choices) -> Preview:
    readable = [file for file in choices.files if not _fault_of(file, choices)]
    return Preview({file: _sheet(_alone(file, choices)[:1], Plan(), 0) for file in readable})


def _planned(request: Arguments) -> Preview:
    review = Review(request.files, None, request.options)
    plan, sources = review.plan()
    sheets: dict[str, FilePreview] = {}
    for number, source in enumerate(sources):
        own = _sheet(sources, plan, number)
        sheets[file_of(source)] = sheets[file_of(source)].joined(own) if file_of(source) in sheets else own
    remarks = {repr(words): words for source in sources for words in source.table.origin.remarks}
    taken = {each.column for each in plan.assignments if each.role not in (Role.SEGMENT, Role.FEATURE, Role.FILTER)}
    segments = {
        c.name: None for sheet in sheets.values() for c in sheet.columns if c.is_few_levels and c.name not in taken
    }
    return Preview(
        sheets,
        questions=list(plan.questions),
        notices=[*remarks.values(), *(notice.phrase for notice in plan.notices)],
        task=plan.task,
        classes=plan.classes.names,
        positive=plan.classes.names[plan.positive] if plan.task == "binary" else None,
        models={each.model.name: _places(plan, sources, each.model.name) for each in plan.readings},
        metrics=_metrics(plan, review.options),
        segments=list(segments)[:MOST_SEGMENTS],
    )


def _sheet(sources: list[Source], plan: Plan, number: int) -> FilePreview:
    source, columns, models = sources[number], [], set()
    head = source.table.head()
    assigned = {a.column: a for a in reversed(plan.assignments) if a.source == number}
    for name in source.table.columns:
        column = _column(name, head[name])
        if own := assigned.get(name):
            is_first = own.role in OF_A_MODEL and not source.part and own.model not in models
            models.add(own.model)
            role = None if own.role == Role.UNUSED else role_words(replace(own, model="…") if source.part else own)
            column = replace(column, role=role, why=own.why, names_a_model=is_first)
        columns.append(column)
    return FilePreview(source.table.origin.form, source.table.rows + source.filtered, columns, bool(source.part))


def _places(plan: Plan, sources: list[Source], model: str) -> frozenset[str]:
    own = [each for each in plan.having(*OF_A_MODEL) if each.model == model]
    return frozenset(f"{sources[each.source].table.name}/{each.column}" for each in own)


def _column(name: str, head: cells.Column) -> Column:
    texts = [text for text in cells.texts(head).to_pylist() if text]
    levels = list(dict.fromkeys(texts))
    shown = [re.sub(r"(?<=\d\.\d{4})\d{2,}$|(?<=^.{23})..+", "…", text, flags=re.S) for text in levels[:SHOWN_VALUES]]
    return Column(name, shown, 0 < len(levels) <= min(MOST_SEGMENT_LEVELS, len(texts) / 2))


def _metrics(plan: Plan, options: Options) -> dict[str, Phrase]:
    """Those that can rank the models of this task."""
    met = [None, plan.task, "series" if plan.having(Role.SERIES) else None, "history" if options.history else None]
    every = [*METRICS.values(), *(metric_named(f"{name}@{kind.example}") for name, kind in PARAMETERISED.items())]
    families = ["errors"] if plan.task == "regression" else ["counts", "ranks", "losses"]
    return {m.key: m.title for m in every if m.direction and m.has_interval and m.family in families and m.needs in met}
