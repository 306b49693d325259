"""Columns that no option names, but that bear on how far the figures can be trusted."""

from reporter.comparison import Notice
from reporter.errors import quoted
from reporter.reading import names
from reporter.reading.classes import loose
from reporter.reading.design import Design, Place, set_cluster
from reporter.reading.sources import Source
from reporter.reading.table.times import any_time_format, steps_of
from reporter.wording import phrase, rows_phrase

ENOUGH_CLUSTERS = 20
MOST_GUESSED_STEPS = 1 << 12


def guess_cluster(design: Design, sources: list[Source], is_joined: bool, notices: list[Notice]) -> None:
    """An id that repeats marks clusters. Of several, the coarsest that leaves enough of them is the safest."""
    counts = {}
    for number, source in enumerate(sources):
        for column in _ids(source, is_joined):
            rows, distinct = source.table.distinct(column)
            if 1 < distinct < rows and not all(map(names.is_fold, source.table.profile(column).counts or [""])):
                counts[Place(number, column)] = distinct
    if not counts:
        return
    enough = [place for place, distinct in counts.items() if distinct >= ENOUGH_CLUSTERS]
    place = min(enough, key=counts.__getitem__) if enough else max(counts, key=counts.__getitem__)
    set_cluster(design, sources, place)
    design.is_cluster_guessed, sources[place.source].roles[place.column] = True, phrase("cluster")
    words = phrase(
        "Values of {column} repeat, so rows that share one count as a cluster in intervals and tests. "
        "If the rows are independent, give --independent.",
        column=quoted(place.column),
    )
    notices.append(Notice.of("clusters", words))


def _ids(source: Source, is_joined: bool) -> list[str]:
    """Those that may repeat, which a whole join key does not."""
    named = [] if is_joined and len(source.ids) == 1 else source.ids
    return [*named, *(column for column in source.table.columns if names.is_id(column) and column not in source.roles)]


def guess_time(design: Design, sources: list[Source]) -> None:
    """A usual time column is kept, to be tested for serial correlation."""
    for number, source in enumerate(sources):
        for column in names.time_columns(source.table.columns):
            clock = any_time_format(source.table, column)
            if clock and len(steps := steps_of(source.table, column, clock, MOST_GUESSED_STEPS)) > 2:
                design.time, design.clock, design.steps = Place(number, column), clock, steps.score[::-1].copy()
                design.is_time_guessed = True
                source.roles.setdefault(column, phrase("time, checked for serial correlation"))
                return


def cautions(design: Design, sources: list[Source]) -> list[Notice]:
    said = {}
    for source in sources:
        for column in source.table.columns:
            if rows := _training_rows(source, column):
                said["training_rows"] = phrase(
                    "{column} marks {rows} as training data. They are part of every overall figure and of the verdict, "
                    "which flatters a model that overfits. To judge the models, leave them out.",
                    column=quoted(column),
                    rows=rows_phrase(rows),
                )
            if design.weight is None and names.is_weight(column):
                words = phrase("{column} was not used. To weight the rows by it, give --weight.", column=quoted(column))
                said["unused_weights"] = words
    return [Notice.of(code, words) for code, words in said.items()]


def _training_rows(source: Source, column: str) -> int:
    marks = names.TRAINING if names.is_sample(column) else names.TRUE if names.is_training_flag(column) else None
    counts = source.table.profile(column).counts if marks else None
    return sum(rows for text, rows in (counts or {}).items() if loose(text) in (marks or ()))
