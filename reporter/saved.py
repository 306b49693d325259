"""Opening a saved result, which anyone may have edited."""

import re
from collections.abc import Iterator
from datetime import date

import msgspec
from msgspec.structs import replace

from reporter.comparison import FORMAT, Comparison, Rule
from reporter.errors import InputError, quoted
from reporter.metrics import METRICS, metric_named
from reporter.nesting import check_nesting
from reporter.wording import Phrase, phrase


class _Stamp(msgspec.Struct):
    format: int


def from_json(content: bytes, name: str) -> Comparison:
    check_nesting(content, name)
    try:
        saved = msgspec.json.decode(content, type=_Stamp).format
        if saved > FORMAT:
            raise InputError(f"{name} has format {saved}, and this reporter reads up to {FORMAT}. Upgrade reporter.")
        result = msgspec.json.decode(content, type=Comparison)
        fault = next(_contradictions(result), None)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        fault = str(error)
    if fault:
        raise InputError(f"{name} is not a result that reporter saved ({fault}). Make one with -o NAME.json.")
    return _completed(result)


def _completed(result: Comparison) -> Comparison:
    """Release 0.1.0 saved the truth's column and the thresholds only within its sentences."""

    def with_threshold(rule: Rule) -> Rule:
        first = rule.phrase.values.get("first")
        said = (first if isinstance(first, Phrase) else rule.phrase).values
        if rule.sign is None and re.fullmatch(r"−?\d+(\.\d+)?(e[+−]\d+)?", text := str(said.get("threshold"))):
            return replace(rule, threshold=float(text.replace("−", "-")), sign=str(said.get("sign")))
        return rule

    truths = (role.column for each in result.inputs for role in each.roles if role.role == phrase("true value"))
    return replace(result, actual=result.actual or next(truths, None), rules=list(map(with_threshold, result.rules)))


def _contradictions(result: Comparison) -> Iterator[str]:
    """Names that lead nowhere, and lists that do not match."""
    try:
        date.fromisoformat(result.date or "2000-01-01")
    except ValueError:
        yield f"its date is {quoted(result.date)}"
    measured = [row.model for row in result.metrics]
    if not measured or result.models != list(dict.fromkeys(measured)):
        yield "its models are not those of its metrics"
    if len(result.class_counts) != len(result.classes) or (result.classes and not sum(result.class_counts) > 0):
        yield "its classes do not match their counts"
    keys = {key for key in {row.metric for row in result.metrics} if key in result.own_metrics or _is_metric(key)}
    if not result.headline or not set(result.headline) <= keys | METRICS.keys():
        yield "it has an unknown headline metric"
    known = {
        **dict.fromkeys(["model", "reference", "champion", "leader", "winner"], frozenset(result.models)),
        **dict.fromkeys(["class_name", "positive"], frozenset(result.classes)),
        "metric": frozenset(keys | METRICS.keys()),
    }
    for record in _records(result):
        for field in known.keys() & record.__struct_fields__:
            if (value := getattr(record, field)) is not None and value not in known[field]:
                yield f"it has no {field.removesuffix('_name')} {quoted(value)}"


def _is_metric(key: str) -> bool:
    try:
        return metric_named(key).key == key
    except InputError:
        return False


def _records(part: object) -> Iterator[msgspec.Struct]:
    if isinstance(part, msgspec.Struct):
        yield part
        part = [each for each in msgspec.structs.astuple(part) if isinstance(each, list | msgspec.Struct)]
    if isinstance(part, list) and part and isinstance(part[0], list | msgspec.Struct):
        for each in part:
            yield from _records(each)
