"""Which groups of columns really are models, and what they are called."""

from collections import Counter
from collections.abc import Callable

from reporter.errors import InputError, listed
from reporter.reading import names
from reporter.reading.classes import Classes
from reporter.reading.columns import Group
from reporter.reading.models import holds_labels
from reporter.reading.sources import Source

Candidate = tuple[Source, Group]


def are_sure(groups: list[Group]) -> bool:
    return any(names.has_word(c, names.PREDICTION_WORDS - {"score"}) for group in groups for c in group.columns)


def without_derived(groups: list[Group]) -> list[Group]:
    """`yhat_lower` and `score_decile` are no models."""

    def is_derived(group: Group) -> bool:
        is_loose = group.standing != "named" and group.columns == group.loose
        return is_loose and all(names.has_word(column, names.DERIVED_WORDS) for column in group.loose)

    return [group for group in groups if not is_derived(group)]


def doubtful_among(
    source: Source, groups: list[Group], classes: Classes, fits: Callable[[Source, str], bool]
) -> list[Group]:
    """Those whose names do not settle that they are models, and whose values do not fit."""

    unfit = [g for g in groups if g.standing != "named" and not g.vector and not any(fits(source, c) for c in g.loose)]
    is_all = len(unfit) == len(groups)
    if not (len(classes) == 2 or (len(classes) and is_all)):
        return unfit
    # A score may lie outside 0 to 1. But beside other models, `credit_score` is more likely a feature.
    words = names.SCORE_WORDS if is_all else names.PROBABILITY_WORDS | {"logit"}
    return [
        g for g in unfit if not any(names.has_word(c, words) and source.table.profile(c).is_numeric for c in g.loose)
    ]


def one_model_each(source: Source, group: Group, classes: Classes) -> list[Group]:
    """`prediction` and `forecast` share an empty stem, but are two models unless one is a label and one a score."""
    if len(group.loose) < 2 or group.layout or group.is_name_given or group.by_class or group.vector:
        return [group]
    labels = [
        len(classes) > 0 and holds_labels(column, source.table.profile(column), classes) for column in group.loose
    ]
    if sorted(labels) == [False, True]:
        return [group]
    return [Group(column, group.standing if len(classes) else "hinted", [column]) for column in group.loose]


def predicted_classes(source: Source, group: Group) -> list[str]:
    labels = [each for each in source.table.profiles(group.loose) if not each.is_fractional]
    return [*group.by_class, *(text for each in labels for text in each.counts or ())]


def no_models(source: Source, misfits: list[str], classes: Classes) -> InputError:
    table = source.table
    if not misfits:
        return InputError(
            f"{table.name} has no column of predictions; its columns are {listed(table.columns)}. "
            "Name one with --predicted, or give this file with --truth if it holds only the true values."
        )
    expected = "numbers on the scale of the true values"
    if len(classes):
        expected = f"the classes {listed(classes.names, 5)}" + (" or probabilities" if len(classes) <= 2 else "")
    way_out = ", and any other names for the classes with --map-class FROM=TO" if len(classes) else ""
    return InputError(
        f"{table.name}: no column has a usual name for a prediction, and not all can be models, since "
        f"{listed(misfits, 5)} {'does' if len(misfits) == 1 else 'do'} not hold {expected}. Name each model's column "
        f"with --predicted{way_out}."
    )


def model_names(models: list[Candidate]) -> list[str]:
    """By `NAME=`, else by the file's stem where it holds one model of several files, else by the columns."""
    held = Counter(source for source, _ in models)

    def name_of(source: Source, group: Group) -> str:
        owner = source.part or source.given_as
        if group.is_name_given and not source.part:
            return group.name
        if held[source] > 1:
            return f"{owner} {group.name or source.stem}" if owner else group.name or source.stem
        return owner or (
            source.stem if len(held) > 1 or not source.table.origin.has_header else group.name or source.stem
        )

    chosen = [name_of(source, group) for source, group in models]
    for qualifier in (lambda source: source.given_as or source.stem, lambda source: source.folder):
        uses = Counter(chosen)
        chosen = [
            f"{qualifier(source)}/{name}"
            if uses[name] > 1 and qualifier(source) not in ("", name) and len(held) > 1
            else name
            for name, (source, _) in zip(chosen, models, strict=True)
        ]
    if repeated := [name for name, uses in Counter(chosen).items() if uses > 1]:
        raise InputError(
            f"Two models are called {listed(repeated)}. Name them, as in NAME=FILE or --predicted NAME=COLUMN."
        )
    return chosen
