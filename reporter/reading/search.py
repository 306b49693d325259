"""Finding the models in all the files, and with them the task and the classes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reporter import limits
from reporter.comparison import Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import candidates, names
from reporter.reading.candidates import Candidate
from reporter.reading.classes import Classes, in_order, is_missing, opposite, renamings, settled, spellings_of
from reporter.reading.columns import Finder, Group, listed_columns
from reporter.reading.facts import Scale
from reporter.reading.layouts import layouts_of
from reporter.reading.models import fits_classes, refuse_unknown_classes
from reporter.reading.sources import Source, check_model_count, refuse_long_table
from reporter.reading.table.cells import looks_like_number
from reporter.reading.table.profile import Profile
from reporter.wording import enumeration, phrase

NO_CLASSES = Classes([], {})
FEW_NUMBERED_CLASSES = 10
FEW_UNUSED = 10  # more columns than this are features, and are not read


@dataclass
class Found:
    is_regression: bool
    classes: Classes
    spellings: dict[str, str]  # the class of each text among the actuals
    models: list[Candidate]
    as_fitted: list[str] = field(default_factory=list)  # the classes of a matrix's columns


class Search:
    def __init__(self, sources: list[Source], options: Options, notices: list[Notice]) -> None:
        self.sources, self.options, self.notices = [each for each in sources if each.predicts], options, notices
        self.holders = [source for source in sources if source.actual]
        self.truth, self.target = self.holders[0].table, self.holders[0].actual or ""
        self.actual = Profile.merged([source.table.profile(source.actual or "") for source in self.holders])
        self.is_truth_apart = not self.holders[0].predicts
        self._matched_specs: set[str] = set()

    def run(self) -> Found:
        found = self._classification() if self._may_be_classes() else None
        if found is None:
            scale = Scale(self.truth, self.target)
            found = Found(
                True, NO_CLASSES, {}, self._accepted(NO_CLASSES, lambda s, column: scale.holds(s.table, column))
            )
        if unmatched := [spec for spec in self.options.predicted if spec not in self._matched_specs]:
            raise self.sources[0].table.lacks(unmatched[0].rpartition("=")[2], "--predicted")
        check_model_count(len(found.models))
        return found

    def _may_be_classes(self) -> bool:
        actual, task, place = self.actual, self.options.task, f"{self.truth.name}: column {quoted(self.target)}"
        if actual.is_empty or actual.vector_width:
            raise InputError(f"{place} holds no true values, one to a row. Name the right column with --actual.")
        texts = [text for text in actual.counts or () if not is_missing(text)]
        is_unclear = texts and actual.others and not self.truth.origin.decimal
        if task is None and is_unclear and all(map(looks_like_number, texts)):
            raise InputError(
                f"{place} holds numbers with an unclear decimal mark, such as 1.234. "
                "Give --decimal point or --decimal comma; if they are names of classes, give --task."
            )
        if task == "regression" or (
            task is None and actual.is_numeric and (actual.counts is None or not actual.is_whole)
        ):
            return False
        if actual.counts is None or len(texts) > limits.CLASSES:
            raise InputError(
                f"{place} has more than {limits.CLASSES:,} different values, which is the limit for classes. If it is "
                "an id, name the true values with --actual; if it holds numbers, give --task regression and --decimal."
            )
        return True

    def _classification(self) -> Found | None:
        counts = self.actual.counts or {}
        renamed, renamed_actuals = renamings(self.options.map_class, counts)
        spellings = spellings_of(counts, renamed_actuals)
        first = Classes(set(spellings.values()), renamed)
        possible = [(source, group) for source in self.sources for group in self._groups(source, first)]
        if self.options.task is None and self._is_count(possible, first):
            return None
        predicted = {text for source, group in possible for text in candidates.predicted_classes(source, group)}
        final = settled(spellings, counts, predicted)
        if merged := sorted({quoted(spellings[text]) for text, name in final.items() if name != spellings[text]}):
            words = phrase(
                "Among the true values, {texts} was read as another spelling of its class.", texts=enumeration(merged)
            )
            self.notices.append(Notice.of("spellings", words))
        classes = Classes(set(final.values()), renamed)
        if len(classes) == 1 and (other := opposite(classes.names[0])):
            classes = classes.including([other])
        models = self._accepted(classes, lambda source, column: fits_classes(source.table.profile(column), classes))
        if self.options.task is None and self.actual.is_numeric and len(classes) > FEW_NUMBERED_CLASSES:
            self._doubt_classes(models)
        return Found(False, classes, final, models, self._as_fitted(final))

    def _doubt_classes(self, models: list[Candidate]) -> None:
        """Whole-number predictions of many whole numbers may be rounded amounts. Beside a time, they often are."""
        if any(group.by_class or group.vector for _, group in models):
            return
        if self.options.time or names.time_columns(self.truth.columns):
            raise InputError(
                f"{self.truth.name}: column {quoted(self.target)} and its predictions are all whole numbers, which "
                "could be amounts or classes. Give --task regression or --task multiclass."
            )
        words = phrase("The whole numbers were taken as classes. If they are amounts, give --task regression.")
        self.notices.append(Notice.of("whole_numbers", words))

    def _as_fitted(self, spellings: dict[str, str]) -> list[str]:
        """The classes in scikit-learn's order: before any renaming, and as text where that is their type."""
        is_typed_text = self.actual.is_text and self.truth.origin.unit != "line"
        return list(dict.fromkeys(spellings[text] for text in (sorted if is_typed_text else in_order)(spellings)))

    def _is_count(self, possible: list[Candidate], classes: Classes) -> bool:
        """Whether whole-number actuals are amounts rather than classes."""
        distinct = [name for name in classes.names if not is_missing(name)]
        if not self.actual.is_numeric or len(distinct) <= 2 + self.actual.others:
            return False
        if any(len(group.by_class) > 1 or group.vector for _, group in possible):
            return False
        if len(distinct) > 0.8 * self.actual.numbers / len(self.holders) and len(distinct) > 5:
            return True
        scale = Scale(self.truth, self.target)
        for source, group in possible:
            profiles = source.table.profiles(group.loose)
            if any(names.has_word(column, names.PROBABILITY_WORDS) for column in group.loose):
                continue  # the third value is more likely a code, such as -1 for an unknown outcome
            if any(names.has_word(column, {"forecast"}) for column in group.loose):
                return True
            if group.standing != "named" and not any(scale.holds(source.table, column) for column in group.loose):
                continue
            if profiles and all(each.is_fractional or (each.is_numeric and each.counts is None) for each in profiles):
                return True
            unseen = {text for each in profiles for text in each.counts or () if classes.code(text) is None}
            if len(distinct) > 20 and len(unseen) > 3 and all(each.is_numeric for each in profiles):
                return True
        return False

    def _free_columns(self, source: Source) -> list[str]:
        return [column for column in source.table.columns if column != source.actual and column not in source.roles]

    def _groups(self, source: Source, classes: Classes) -> list[Group]:
        table, free = source.table, self._free_columns(source)
        finder, groups = Finder(table, classes, source.actual or self.target), []
        for spec in self.options.predicted:
            if listing := listed_columns(table, spec, free):
                name, columns, is_one_model = listing
                owners = [each for each in self.sources if name and name in (each.given_as, each.stem)]
                if source in owners or not owners:
                    self._matched_specs.add(spec)
                    groups += finder.listed(columns, name, is_one_model)
        groups = groups or candidates.without_derived(finder.groups(free))
        if self.is_truth_apart and (copy := table.find(self.target)) and all(g.standing == "hinted" for g in groups):
            return (
                groups
                if groups and self._others(source) != [copy] and candidates.are_sure(groups)
                else [Group(copy, loose=[copy])]
            )
        if groups:
            return groups
        guessed = finder.guessed(self._others(source))
        return candidates.without_derived(guessed) or guessed

    def _others(self, source: Source) -> list[str]:
        """The columns that could be models although their names do not say so."""
        columns = [column for column in self._free_columns(source) if not names.is_bookkeeping(column)]
        if self.is_truth_apart and len(columns) > 1:  # features that were copied from the truth file
            columns = [column for column in columns if not self.truth.find(column)] or columns
        check_model_count(len(columns) // 2)
        return [
            column for column, each in zip(columns, source.table.profiles(columns), strict=True) if not each.is_empty
        ]

    def _accepted(self, classes: Classes, fits: Callable[[Source, str], bool]) -> list[Candidate]:
        models = []
        for source in self.sources:
            table, groups = source.table, self._groups(source, classes)
            table.profiles([column for group in groups for column in group.columns])
            if (
                not self.options.predicted
                and self.actual.counts
                and self.actual.is_whole | (not self.actual.is_numeric)
            ):
                refuse_unknown_classes(table, groups, sorted(filter(None, self.actual.counts)))
            groups = [part for group in groups for part in candidates.one_model_each(source, group, classes)]
            doubtful = candidates.doubtful_among(source, groups, classes, fits)
            groups = [group for group in groups if group not in doubtful]
            if not groups or any(group.standing == "guessed" for group in doubtful):
                raise candidates.no_models(source, [column for group in doubtful for column in group.loose], classes)
            if len(groups) == 1 and not self.options.predicted and not source.part:
                has_settings = any(layout.has_settings for layout in layouts_of(table.columns, self.target))
                refuse_long_table(source, self._unused(source, groups) if has_settings else [])
            models += [(source, group) for group in groups]
            if unfit := [quoted(column) for group in doubtful for column in group.columns]:
                words = phrase(
                    "In {file}, {columns} went unused: the name suggests a prediction, but the values do not. "
                    "To compare it, use --predicted.",
                    file=table.name,
                    columns=enumeration(unfit),
                )
                self.notices.append(Notice.of("unfit_columns", words))
            self._note_passed_over(source, groups, fits)
            copy = table.find(self.target) if self.is_truth_apart else None
            if copy and not any(copy in group.columns for group in groups):
                source.actual = copy
        return models

    def _unused(self, source: Source, groups: list[Group]) -> list[str]:
        used = {column for group in groups for column in (*group.columns, *group.ignored)}
        used.add(source.table.find(self.target) or "")
        return [c for c in self._free_columns(source) if c not in used and not names.is_bookkeeping(c)]

    def _note_passed_over(self, source: Source, groups: list[Group], fits: Callable[[Source, str], bool]) -> None:
        if self.options.predicted or any(group.layout for group in groups):
            return
        unused = self._unused(source, groups)
        derived = [column for column in unused if names.has_word(column, names.DERIVED_WORDS)]
        others = [column for column in unused if column not in derived]
        if len(others) > FEW_UNUSED:
            others = []
        source.table.profiles(others + derived[:FEW_UNUSED])
        rest = others if all(fits(source, column) for column in others) else []
        if rest := rest + [column for column in derived[:FEW_UNUSED] if fits(source, column)]:
            words = phrase(
                "In {file}, {columns} could be predictions too, but went unused. To compare them, use --predicted.",
                file=source.table.name,
                columns=enumeration([quoted(column) for column in rest]),
            )
            self.notices.append(Notice.of("unused_columns", words))
