"""A report's figures against those that its files give now."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from reporter.comparison import Comparison, Input
from reporter.options import ON_FIGURES
from reporter.review import Review
from reporter.verify.check import Check, Outcome
from reporter.version import VERSION
from reporter.wording import phrase

NOT_FIGURES = ("version", "date", "title", "lang", "paper", "options", "notes", "fields", "sections")
OF_THE_FILE = ("name", "sha256")  # checked on their own


def recompute(saved: Comparison, files: Sequence[tuple[Input, Path]]) -> Comparison:
    options = {name: value for name, value in saved.options.items() if name in ON_FIGURES}
    truth = next((file for each, file in files if each.is_truth), None)
    history = next((file for each, file in files if each.is_history), None)
    files = [(each, file) for each, file in files if not each.is_history]
    data = [(each.given_as, file) for each, file in files if not each.is_truth]
    if saved.version != VERSION:
        options |= _as_it_was_read(saved)
        models = [list(_models_of(each)) for each, _ in files if not each.is_truth]
        if not any(each.part for each in saved.inputs):
            data = [(own[0] if len(own) == 1 else name, file) for own, (name, file) in zip(models, data, strict=True)]
    return Review(data, None, options | {"truth": truth, "history": history, "lang": saved.lang}).compare()[0]


def _as_it_was_read(saved: Comparison) -> dict[str, Any]:
    """The options that repeat the report's account of its columns, whatever would be guessed or asked today."""
    roles = [role for each in saved.inputs for role in each.roles]
    ignored = {column for each in saved.inputs for column in each.ignored if not column.startswith("… (+")}
    actual = next((role.column for role in roles if role.role == phrase("true value")), None)
    unused = sorted(ignored - {role.column for role in roles})
    options: dict[str, Any] = {"task": saved.task, "positive": saved.positive, "actual": actual, "ignore": unused}
    if any(each.part for each in saved.inputs):
        return options
    models = {model: columns for each in saved.inputs for model, columns in _models_of(each).items()}
    return options | {"predicted": {model: models[model] for model in saved.models if model in models}}


def _models_of(account: Input) -> dict[str, list[str]]:
    models = defaultdict(list)
    for role in account.roles:
        if isinstance(model := role.role.values.get("model"), str):
            models[model].append(role.column)
    return models


def check_figures(saved: Comparison, again: Comparison) -> list[Check]:
    keys = {row.metric for row in saved.metrics}
    all_was = _all_figures(saved, keys)
    all_now = _all_figures(again, keys)
    changes = list(_changes(all_was, all_now, ""))
    if not changes:
        return [Check(Outcome.OK, f"All figures are reproduced by reporter {VERSION}.")]
    if saved.version == VERSION:
        return [Check(Outcome.CHANGED, _listed(changes))]
    was, now = _point_values(saved), _point_values(again)
    if changes := list(_changes(was, {name: now.get(name) for name in was}, "")):
        advice = f"The report is from reporter {saved.version}; the changelog says what {VERSION} reads otherwise."
        return [Check(Outcome.CHANGED, f"{_listed(changes)} {advice}")]
    parts = [key for key in all_was if any(_changes(all_was[key], all_now[key], ""))]
    return [
        Check(Outcome.OK, f"All {len(was):,} point values are reproduced by reporter {VERSION}."),
        Check(
            Outcome.SKIPPED,
            f"Not confirmed: the rest of {', '.join(parts)}. The report is from reporter {saved.version}, and "
            f"{VERSION} gives these otherwise, as where a method has changed. Check them with {saved.version}.",
        ),
    ]


def _all_figures(result: Comparison, metrics: Collection[str]) -> dict[str, Any]:
    """Without metrics that were added after the report was made."""
    parts = {key: part for key, part in msgspec.to_builtins(result).items() if key not in NOT_FIGURES}
    parts["inputs"] = [{k: v for k, v in each.items() if k not in OF_THE_FILE} for each in parts["inputs"]]
    parts["baseline"] = {key: value for key, value in parts["baseline"].items() if key in metrics}
    for table in ("metrics", "differences"):
        parts[table] = [row for row in parts[table] if row["metric"] in metrics]
    return parts


def _point_values(result: Comparison) -> dict[str, float | None]:
    """What no change of method may move. A value that was undefined claims nothing."""
    values: dict[tuple[str | None, ...], float | None] = {("rows",): result.rows}
    values |= {(r.model, r.metric, r.class_name, r.segment, r.level): r.value for r in result.metrics}
    values |= {(r.model, "actual", r.actual, "predicted", r.predicted): r.count for r in result.confusion}
    values |= {("baseline", key): value for key, value in result.baseline.items()}
    for model, *cells in result.alteryx.rows:
        named = zip(result.alteryx.columns[1:], cells, strict=False)
        values |= {(str(model), column): cell for column, cell in named if not isinstance(cell, str)}
    return {" ".join(filter(None, name)): value for name, value in values.items() if value is not None}


def _listed(changes: list[str]) -> str:
    return f"{len(changes):,} figure(s) differ, among them: {'; '.join(changes[:3])}."


def _changes(was: Any, now: Any, place: str) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        label = " ".join(str(was[key]) for key in ("model", "metric", "class", "level") if was.get(key))
        for key in was | now:
            yield from _changes(was.get(key), now.get(key), " ".join(filter(None, [place, label, key])))
    elif isinstance(was, list | tuple) and isinstance(now, list | tuple):
        if len(was) != len(now):
            yield f"{place} has {len(was)} entries, and {len(now)} recomputed"
        else:
            for first, second in zip(was, now, strict=True):
                yield from _changes(first, second, place)
    elif was != now and not (
        isinstance(was, float) and isinstance(now, float) and math.isclose(was, now, rel_tol=1e-9)
    ):
        yield f"{place} is {was!r}, and {now!r} recomputed"
