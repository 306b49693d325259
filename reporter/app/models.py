"""Columns that were picked as predictions, and models that were renamed, as `NAME=FILE` and `--predicted`."""

from collections import Counter
from contextlib import suppress

from reporter.app.choices import Arguments, Choices
from reporter.errors import InputError
from reporter.reading.plan import OF_A_MODEL
from reporter.reading.sources import Source
from reporter.reading.table.nested import packed_name
from reporter.review import Review


def file_of(source: Source) -> str:
    return source.file or source.table.name


def request_of(choices: Choices) -> Arguments:
    choices.check()
    request = choices.request()
    files = [file for _, file in request.files]
    picked = {
        file: [c for c, role in choices.of_columns("role", file).items() if role == "predicted"] for file in files
    }
    typed = {file: choices.of_columns("model", file) for file in files}
    if not (is_picked := any(picked.values())) and not any(typed.values()):
        return request
    # --predicted replaces all that is found without it, so it must list those models too.
    found = _found_models(request)
    models = {file: _models_of(found.get(file, {}), picked[file], typed[file]) for file in files}
    if len(files) == 1 or any(len(own) != 1 for own in models.values()):
        return Arguments(request.files, request.options | {"predicted": _entries(models, may_name=True)})
    # A file for each model. Their columns are often alike, so the names go with the files.
    named = [(next(iter(models[file])) if typed[file] else None, file) for file in files]
    return Arguments(named, request.options | ({"predicted": _entries(models, may_name=False)} if is_picked else {}))


def _models_of(found: dict[str, str], picked: list[str], typed: dict[str, str]) -> dict[str, list[str]]:
    """A name that is typed beside a picked column is for that column, and beside any other for its whole model."""
    renamed = {found[column]: name for column, name in typed.items() if column in found and column not in picked}
    names = {column: renamed.get(model, model) for column, model in found.items()}
    names |= {column: typed.get(column) or names.get(column, column) for column in picked}
    models: dict[str, list[str]] = {}
    for column, name in names.items():
        models.setdefault(name, []).append(packed_name(column))
    return models


def _found_models(request: Arguments) -> dict[str, dict[str, str]]:
    """By file and column, the model that the rules give it to."""
    found: dict[str, dict[str, str]] = {}
    with suppress(InputError):  # which may be why the user picks them
        plan, sources = Review(request.files, None, request.options).plan()
        for each in plan.having(*OF_A_MODEL):
            found.setdefault(file_of(sources[each.source]), {}).setdefault(each.column, each.model or each.column)
    return found


def _entries(models: dict[str, dict[str, list[str]]], may_name: bool) -> list[str]:
    """An entry holds for every file with those columns, so it can name only a model that one file has."""
    listed = [(name, ",".join(dict.fromkeys(columns))) for own in models.values() for name, columns in own.items()]
    uses = Counter(columns for _, columns in listed)
    entries = (
        f"{name}={columns}" if may_name and uses[columns] == 1 and name != columns else columns
        for name, columns in listed
    )
    return list(dict.fromkeys(entries))
