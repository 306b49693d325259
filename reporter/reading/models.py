"""What each model's columns mean, by what they hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reporter.errors import InputError, listed, quoted
from reporter.reading import names
from reporter.reading.classes import Classes, is_missing, weka_index
from reporter.reading.columns import Group
from reporter.reading.facts import Score, are_probabilities, is_probability, scores_by_label
from reporter.reading.formats.objects import MATRIX_COLUMN
from reporter.reading.table.base import Table
from reporter.reading.table.profile import Profile


@dataclass
class Columns:
    """One model's columns, with their meaning."""

    label: str | None = None
    lone: Score | None = None  # a regression's prediction, or a binary model's only score
    lone_class: str | None = None  # the class that the lone score stands for, where the file shows it
    is_of_label: bool = False  # the lone score is the probability of the predicted label
    by_class: dict[str, Score] = field(default_factory=dict)
    are_probabilities: bool = False


def _class_share(profile: Profile, classes: Classes) -> float:
    if profile.is_fractional and len(profile.counts or ()) > len(classes) + 20:
        return 0.0  # scores, which are not worth looking up one by one
    counts = {
        text: n for text, n in (profile.counts or {}).items() if classes.code(text) is not None or not is_missing(text)
    }
    return sum(n for text, n in counts.items() if classes.code(text) is not None) / max(sum(counts.values()), 1)


def fits_classes(profile: Profile, classes: Classes) -> bool:
    return _class_share(profile, classes) > 0.9 or (len(classes) <= 2 and is_probability(profile))


def holds_labels(column: str, profile: Profile, classes: Classes) -> bool:
    if not profile.is_numeric:
        return True
    share = _class_share(profile, classes)
    if share == 1:
        is_called_score = names.has_word(column, names.SCORE_WORDS)
        return not (is_called_score and len(classes) <= 2 and profile.extent.within(0, 1))
    distinct = [text for text in profile.counts or () if not is_missing(text)]
    return profile.is_whole and profile.counts is not None and (len(classes) > 2 or len(distinct) <= 2 or share > 0.9)


def read_columns(table: Table, group: Group, classes: Classes, is_binary: bool, as_fitted: list[str]) -> Columns:
    labels = [column for column in group.loose if holds_labels(column, table.profile(column), classes)]
    scores = [column for column in group.loose if column not in labels]
    by_class = {name: Score(column) for name, column in group.by_class.items()}
    if group.vector:
        by_class = _vector(table, group, labels, classes, as_fitted)
    if len(labels) > 1 or (len(scores) > 1 and not by_class):
        raise InputError(
            f"{table.name}: {listed(labels if len(labels) > 1 else scores)} cannot all be one model's prediction. "
            "Give --predicted for each model; if they are classes under other names, add --map-class FROM=TO."
        )
    found = Columns(labels[0] if labels else None)
    if (
        found.label
        and not table.profile(found.label).is_empty
        and not _class_share(table.profile(found.label), classes)
    ):
        raise _no_shared_class(table, found.label, classes)
    if len(by_class) > 1:
        found.by_class, found.are_probabilities = by_class, are_probabilities(table, list(by_class.values()))
    elif is_binary and (by_class or scores):
        found.lone_class, found.lone = next(iter(by_class.items())) if by_class else (None, Score(scores[0]))
        found.are_probabilities = table.profile(found.lone.column).extent.within(0, 1)
        if found.label and not by_class:
            _heed_labels(table, group, found, classes)
    elif not found.label:
        raise InputError(
            f"{table.name}: {listed(group.columns)} is a single score, but the true values have {len(classes)} "
            f"classes: {listed(classes.names)}. Give predicted classes or a column per class, join classes with "
            "--map-class FROM=TO, or give --task regression."
        )
    return found


def _no_shared_class(table: Table, column: str, classes: Classes) -> InputError:
    texts = sorted(text for text in table.profile(column).counts or () if text)
    return InputError(
        f"{table.name}: column {quoted(column)} holds {listed(texts, 5) or 'thousands of different texts'}, and the "
        f"true values are {listed(classes.names, 5)}: they share no class. Say which is which with --map-class FROM=TO."
    )


def _heed_labels(table: Table, group: Group, found: Columns, classes: Classes) -> None:
    """What the file's own labels show a lone score to stand for."""
    assert found.label and found.lone
    spreads = [
        (classes.names[code], spread)
        for text, spread in scores_by_label(table, found.label, found.lone.column).items()
        if spread.rows and (code := classes.code(text)) is not None
    ]
    if not spreads:
        return
    spreads.sort(key=lambda item: item[1].mean)
    (low_class, low), (high_class, high) = spreads[0], spreads[-1]
    rule = group.layout.score_is_of_label if group.layout else None
    is_never_low = found.are_probabilities and min(spread.extent.low for _, spread in spreads) >= 0.5
    overlap = low.extent.high > high.extent.low
    # PyCaret with a threshold t gives one label scores from t up, and the other from 1 - t up.
    mirrors = found.are_probabilities and overlap and low.extent.low + high.extent.low >= 1
    if found.are_probabilities and (
        rule == "always" or mirrors or (is_never_low and (rule or low_class == high_class))
    ):
        found.is_of_label = True
    elif low_class != high_class and low.mean < high.mean:
        found.lone_class = high_class


def _vector(
    table: Table, group: Group, labels: Sequence[str], classes: Classes, as_fitted: list[str]
) -> dict[str, Score]:
    """A vector's places belong to classes by its tool's rule."""
    column = group.vector[0]
    width = table.profile(column).vector_width
    scores = [Score(column, place, width) for place in range(width)] or [Score(name) for name in group.vector]
    is_matrix = bool(width) and column == MATRIX_COLUMN and width == len(classes)
    if not width:  # Weka numbers its classes, as in 1:yes
        numbered = [name for name in (*labels, table.find("actual")) if name]
        texts = {weka_index(text): text for name in numbered for text in table.profile(name).counts or ()}
        order = [texts.get(place + 1, f"({place + 1})") for place in range(len(scores))]
    elif is_matrix:
        order = as_fitted if len(as_fitted) == width else classes.names
    else:  # Spark: the place is the class's number
        order = [str(place) for place in range(width)]
    codes = [classes.code(text, rename=not is_matrix) for text in order]
    if len(set(codes) - {None}) < len(classes):
        raise InputError(
            f"{table.name}: column {quoted(column)} holds {len(scores)} numbers a row, and nothing says which belongs "
            f"to which of the classes {listed(classes.names)}. Number them with --map-class, as in "
            f"0={classes.names[0]}."
        )
    return {
        text if code is None else classes.names[code]: s for text, code, s in zip(order, codes, scores, strict=True)
    }


def refuse_unknown_classes(table: Table, groups: Sequence[Group], class_names: Sequence[str]) -> None:
    """Columns that add up to 1 are one model's probabilities, not several models."""
    columns = [column for group in groups for column in group.loose if table.profile(column).is_fractional]
    if len(columns) > 1 and are_probabilities(table, [Score(column) for column in columns]):
        raise InputError(
            f"{table.name}: the columns {listed(columns)} add up to 1, so they are one model's probabilities, but "
            f"their names are not the classes {listed(class_names)}. Say which is which with --map-class FROM=TO, "
            "or pick columns with --predicted."
        )
