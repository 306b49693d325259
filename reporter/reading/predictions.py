"""The way through reading: from the user's data and options to rows that the summaries can use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from reporter import limits
from reporter.comparison import Input, Notice, Rule
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.progress import stage
from reporter.reading.align import claim_ids, find_keys
from reporter.reading.design import Place, named_design
from reporter.reading.execute.account import account_of, check_attrition
from reporter.reading.execute.decode import Decoder, SourceFacts
from reporter.reading.meaning import interpret
from reporter.reading.search import Search
from reporter.reading.sources import Item, Opener, open_locally, open_sources
from reporter.reading.truth import find_actuals
from reporter.reading.unasked import cautions, guess_cluster, guess_time
from reporter.summaries.batch import Setup
from reporter.summaries.rows import Rows


@dataclass(frozen=True)
class Predictions:
    setup: Setup
    rows: Rows
    rules: list[Rule]
    notices: list[Notice]
    inputs: Callable[[], list[Input]]  # waits for the files' hashes, which are computed meanwhile


def read(
    items: list[Item], truth: Any, arrays: Mapping[str, Any], options: Options, opener: Opener = open_locally
) -> Predictions:
    stage("reading")
    sources = open_sources(items, truth, arrays, options, opener)
    if len({type(source.table) for source in sources}) > 1:
        raise InputError("Some of the data is on Spark and some is not. Give all of it as Spark data frames.")
    remarks = {repr(words): words for source in sources for words in source.table.origin.remarks}
    notices = [Notice.of("file", words) for words in remarks.values()]
    claim_ids(sources, options)
    design = named_design(sources, options, notices)
    find_actuals(sources, options)
    found = Search(sources, options, notices).run()
    meaning = interpret(found, sources, options, notices)
    for source in sources:
        if repeated := source.table.origin.repeated_names & {*source.roles, source.actual}:
            raise InputError(
                f"{source.table.name} has two columns called {quoted(min(repeated).rsplit('.', 1)[0])}. Rename one."
            )

    stage("matching rows")
    predicted = [
        {c for s, group in found.models if s is source for c in (*group.columns, *group.ignored)} for source in sources
    ]
    keys = find_keys(sources, predicted, options, notices)
    if not (options.independent or design.cluster):
        guess_cluster(design, sources, bool(keys), notices)
    if not (options.independent or design.time):
        guess_time(design, sources)
    notices += cautions(design, sources)
    setup = Setup(
        task=meaning.task,
        models=[plan.model for plan in meaning.plans],
        classes=meaning.classes.names,
        positive=meaning.positive,
        weight=design.weight.column if design.weight else None,
        cluster=design.cluster.column if design.cluster else None,
        time=design.time.column if design.time else None,
        time_is_guessed=design.is_time_guessed,
        steps=len(design.steps),
        horizon=options.horizon,
        splits=tuple(each.split for each in design.levels),
    )
    _check_size(setup)
    actuals = [Place(number, source.actual) for number, source in enumerate(sources) if source.actual]
    codes = {name: code for code, name in enumerate(setup.classes)}
    actual_codes = {text: codes[name] for text, name in found.spellings.items()}
    for place in actuals if setup.classes else ():  # a copy of the truth may spell the classes in its own way
        for text in sources[place.source].table.profile(place.column).counts or ():
            if (code := meaning.classes.code(text)) is not None:
                actual_codes.setdefault(text, code)
    origins = [source.table.origin for source in sources]
    facts = [SourceFacts(origin.name, origin.unit, origin.first_line, origin.decimal) for origin in origins]
    decoder = Decoder(setup, facts, actuals, actual_codes, meaning.plans, design, bool(keys))

    wanted = [[place.column for place in decoder.places() if place.source == n] for n in range(len(sources))]
    tables = [source.table for source in sources]
    rows, attrition = tables[0].join(tables, wanted, keys).decode(decoder)
    notices += check_attrition(attrition, decoder, options)

    def inputs() -> list[Input]:
        counts = attrition.by_source.tolist()
        return [account_of(source, each, not source.predicts) for source, each in zip(sources, counts, strict=True)]

    return Predictions(setup, rows, meaning.rules, notices, inputs)


def _check_size(setup: Setup) -> None:
    classes, levels, models = len(setup.classes), sum(len(split.levels) for split in setup.splits), len(setup.models)
    if classes * levels * models > limits.SEGMENT_CELLS:
        raise InputError(
            f"{classes:,} classes, {levels:,} segment levels and {models} model(s) make {classes * levels * models:,} "
            f"sets of figures, and the limit is {limits.SEGMENT_CELLS:,}. Group the levels, or leave out a --segment."
        )
