"""What each model is called: by `NAME=`, else by its file where each file holds one, else by its columns."""

from collections import Counter

from msgspec.structs import replace

from reporter.errors import InputError, listed
from reporter.options import Options
from reporter.reading.plan import OF_A_MODEL, Assignment, Basis, Plan
from reporter.reading.sources import Source, check_model_count
from reporter.reading.table.base import Table

_NO_NAMES = ("right", "left", "x")  # what Alteryx puts in front


def name_models(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """Also puts the models in the order of their columns, unless --predicted lists them."""

    def place(model: list[Assignment]) -> tuple[int, int]:
        columns = sources[model[0].source].table.columns
        return model[0].source, 0 if model[0].basis == Basis.OPTION else min(
            columns.index(each.column) for each in model
        )

    models = sorted(plan.models(), key=place)
    check_model_count(len(models))
    held = Counter(model[0].source for model in models)
    files = _file_names(sources)
    chosen = []
    for at, model in enumerate(models):
        number, source = model[0].source, sources[model[0].source]
        owner = source.part or source.given_as
        own = _own_name(model, source.table)
        if model[0].is_named and not source.part:
            chosen.append(own or "")
        elif held[number] > 1:
            own = own or f"model {sum(other[0].source == number for other in models[: at + 1])}"
            chosen.append(f"{owner} {own}" if owner else own)
        else:
            chosen.append(
                owner or (own if len(held) == 1 and source.table.origin.has_header else None) or files[number]
            )
    uses = Counter(chosen)
    for at, model in enumerate(models):
        file = sources[model[0].source].given_as or files[model[0].source]
        chosen[at] = f"{file}/{chosen[at]}" if uses[chosen[at]] > 1 and file != chosen[at] else chosen[at]
    if repeated := [name for name, count in Counter(chosen).items() if count > 1]:
        raise InputError(
            f"Two models are called {listed(repeated)}. Name them, as in NAME=FILE or --predicted NAME=COLUMN."
        )
    named = [replace(each, model=name) for name, model in zip(chosen, models, strict=True) for each in model]
    return replace(plan, assignments=(*(each for each in plan.assignments if each.role not in OF_A_MODEL), *named))


def _own_name(model: list[Assignment], table: Table) -> str | None:
    """None where the columns are named by a tool's habit, as `Score` and `.pred` are."""
    key = model[0].model or ""
    first = min((each.column for each in model), key=table.columns.index)
    is_by_class = sum(each.class_name is not None for each in model) > 1
    if model[0].is_named or not (key == "" or key.isdigit() or (is_by_class and key.lower() in _NO_NAMES)):
        return key
    is_habit = first == "Score" or any(each.basis == Basis.LAYOUT for each in model)
    return None if is_habit or is_by_class else first


def _file_names(sources: list[Source]) -> list[str]:
    """Files of one name are told apart by the nearest folder that differs."""
    paths = list(dict.fromkeys(source.path for source in sources if source.predicts))
    found = []
    for path in (source.path for source in sources):
        alike = [other for other in paths if other[-1] == path[-1]]
        depths = (n for n in range(2, len(path) + 1) if len({other[-n:][0] for other in alike}) > 1)
        if (depth := next(depths, None)) is None:
            found.append(path[-1])
        else:
            found.append(path[-depth] if len(alike) == len(paths) else f"{path[-depth]}/{path[-1]}")
    return found
