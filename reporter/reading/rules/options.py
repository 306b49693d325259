"""The columns that options name."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from reporter.errors import InputError, quoted
from reporter.options import DECLARED, Options, flag
from reporter.reading import names
from reporter.reading.plan import Assignment, Basis, Plan, Role
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import split_condition
from reporter.reading.table.nested import packed_name
from reporter.wording import Phrase, phrase

# An option gives the role of its own name. The true values and the models' names have rules of their own.
ROLE_OF_OPTION = {
    name: Role.SEGMENT if name == "fairness" else Role[name.upper()]
    for name, spec in DECLARED.items()
    if spec.metadata["value"] == "COLUMN" and name not in ("actual", "model_column")
}


def named_by(option: str) -> Phrase:
    return phrase("{option} names it", option=option)


def matching(table: Table, spec: str, among: Sequence[str]) -> list[str]:
    """The columns of a name, a comma list or a glob; none unless each part matches. A packed column gives its parts."""

    def found(part: str) -> list[str]:
        if column := table.find(part):
            return [column]
        pattern = names.folded(part)
        parts = [each for each in among if names.folded(packed_name(each)) == pattern or each.startswith(part + ".")]
        return parts or [each for each in among if fnmatchcase(names.folded(each), pattern)]

    parts = [whole] if (whole := found(spec)) else [found(part) for part in spec.split(",")]
    return list(dict.fromkeys(column for part in parts for column in part)) if all(parts) else []


def named_columns(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A column has its role in every table that has it, and the first of them supplies the values."""
    for spec in options.ignore:
        for part in [spec] if any(source.table.find(spec) for source in sources) else spec.split(","):
            found = [(n, c) for n, s in enumerate(sources) for c in matching(s.table, part, s.table.columns)]
            plan = _assign(plan, sources, found, Role.UNUSED, "--ignore", part)
    for option, role in ROLE_OF_OPTION.items():
        given = getattr(options, option)
        for name in [given] if isinstance(given, str) else given or ():
            found = [(n, column) for n, source in enumerate(sources) if (column := source.table.find(name))]
            plan = _assign(plan, sources, found, role, flag(option), name)
    why = phrase("its values name the models")
    return plan.assign(
        Assignment(n, column, Role.MODEL_NAME, why)
        for n, source in enumerate(sources)
        for column in source.model_columns
    )


def _assign(
    plan: Plan, sources: list[Source], found: list[tuple[int, str]], role: Role, option: str, name: str
) -> Plan:
    if not found:
        raise sources[0].table.lacks(name, option)
    new = [Assignment(number, column, role, named_by(option), Basis.OPTION) for number, column in found]
    return plan.assign(each for each in new if each not in plan.assignments)


def filter_columns(sources: list[Source], options: Options) -> list[str]:
    return [split_condition(text, [source.table for source in sources])[0] for text in options.where]


def filters(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Last, since a column that is filtered on may have any other role too."""
    return plan.assign(
        Assignment(number, column, Role.FILTER, named_by("--where"), Basis.OPTION)
        for name in dict.fromkeys(filter_columns(sources, options))
        for number, source in enumerate(sources)
        if (column := source.table.find(name))
    )


def repeated_names(plan: Plan, sources: list[Source], _: Options) -> Plan:
    for each in plan.assignments:
        if each.role != Role.UNUSED and each.column in (table := sources[each.source].table).origin.repeated_names:
            name = re.sub(r"\.\d+$", "", each.column)
            raise InputError(f"{table.name} has two columns called {quoted(name)}. Rename one.")
    return plan
