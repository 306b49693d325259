"""Which columns of a table belong to which model, mostly by their names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from reporter.errors import InputError, listed
from reporter.reading import names
from reporter.reading.classes import Classes, loose
from reporter.reading.facts import Score, are_probabilities, is_probability
from reporter.reading.formats.objects import MATRIX_COLUMN
from reporter.reading.layouts import Layout, layouts_of
from reporter.reading.table.base import Table

_GAP = r"[_ .:=(\[]"


@dataclass
class Group:
    """One model's columns."""

    name: str
    # "named": by an option, a tool's layout or a usual name. "hinted": its name has a usual word in it.
    # "guessed": nothing speaks for it but what it holds.
    standing: Literal["named", "hinted", "guessed"] = "named"
    loose: list[str] = field(default_factory=list)  # labels, numbers or a lone score: their cells will tell
    by_class: dict[str, str] = field(default_factory=dict)
    vector: list[str] = field(default_factory=list)  # one column of vectors, or Weka's run of columns
    layout: Layout | None = None
    ignored: list[str] = field(default_factory=list)
    is_name_given: bool = False

    @property
    def columns(self) -> list[str]:
        return [*self.loose, *self.by_class.values(), *self.vector]


class Finder:
    def __init__(self, table: Table, classes: Classes, target: str) -> None:
        self.table, self.target = table, target
        # The columns 1, 2, ... of a file with no header are places, not classes.
        self.classes = classes if table.origin.has_header else Classes([], {})

    def groups(self, columns: Sequence[str]) -> list[Group]:
        """The models that the names show, in the order of their first columns. Empty where the names show none."""
        tool = next(
            filter(None, (self._in_layout(layout, columns) for layout in layouts_of(columns, self.target))), None
        )
        taken = {*tool.columns, *tool.ignored} if tool else set()
        rest = [column for column in columns if column not in taken and not names.is_bookkeeping(column)]
        by_stem = self._with_classes(rest, is_listed=False)
        if tool and "" in by_stem and not tool.by_class:
            tool.by_class = by_stem.pop("").by_class
        taken = {column for group in [*by_stem.values(), *filter(None, [tool])] for column in group.columns}
        if tool and tool.layout and not tool.layout.prediction:  # a layout of probabilities alone
            by_stem[tool.name if "" in by_stem else ""] = tool
            tool = None
        if not tool:
            self._add_usual_names([column for column in rest if column not in taken], by_stem)
        place = {column: number for number, column in enumerate(self.table.columns)}
        found = [*filter(None, [tool]), *by_stem.values()]
        return sorted(found, key=lambda group: min(place[column] for column in group.columns))

    def listed(self, columns: Sequence[str], name: str | None, is_one_model: bool) -> list[Group]:
        """The models in columns that `--predicted` lists."""
        found = list(self._with_classes(columns, is_listed=len(columns) > 1).values())
        taken = {column for group in found for column in group.columns}
        found += [self._lone(column, "named") for column in columns if column not in taken]
        if len(found) > 1 and not is_one_model:
            return found
        if sum(bool(group.by_class or group.vector) for group in found) > 1:
            raise InputError(
                f"{self.table.name}: {listed(columns)} are not one model. Repeat --predicted for each model."
            )
        one = Group(name or max(found, key=lambda group: len(group.columns)).name, is_name_given=bool(name))
        for group in found:
            one.loose, one.by_class, one.vector = (
                one.loose + group.loose,
                one.by_class | group.by_class,
                one.vector + group.vector,
            )
        for layout in layouts_of(self.table.columns, self.target)[:1]:
            if tool := self._in_layout(layout, columns):  # the tool's rules hold for its columns, listed or not
                one.layout = layout
                if set(tool.columns) >= set(columns):
                    one.loose, one.by_class, one.vector = tool.loose, tool.by_class, tool.vector
        return [one]

    def guessed(self, columns: Sequence[str]) -> list[Group]:
        return [self._lone(column, "guessed") for column in columns]

    def _lone(self, column: str, standing: Literal["named", "guessed"]) -> Group:
        if standing == "named" and self.table.profile(column).vector_width:
            return Group(column, vector=[column])
        return Group(column, standing, [column])

    def _in_layout(self, layout: Layout, columns: Sequence[str]) -> Group | None:
        group, strays = Group("", layout=layout), {}
        for column in columns:
            name, target = " ".join(column.split()), self.target
            of_class = layout.match(layout.per_class, name, target)
            if layout.match(layout.prediction, name, target):
                group.loose.append(column)
            elif of_class and (known := self._class(of_class[1])):
                group.by_class[known] = column
            elif layout.match(layout.vector, name, target):
                after = self.table.columns[self.table.columns.index(column) + 1 :]
                unnamed = next((n for n, each in enumerate(after) if not names.is_index(each)), len(after))
                is_vector = self.table.profile(column).vector_width
                group.vector = [column] if is_vector else [column, *after[:unnamed]] if unnamed else []
                group.loose += [] if group.vector else [column]
            elif of_class and not layout.match(r".*_(lower|upper).*", name, target):
                strays[of_class[1]] = column
            elif layout.match(layout.ignore, name, target) and not names.is_id(column):
                group.ignored.append(column)
        group.by_class = (
            self._confirmed(group.by_class, strays, is_usual=not layout.match("x_.*", group.columns[0], ""))
            if group.by_class
            else {}
        )
        if not group.columns:
            return None
        group.name = group.loose[0] if group.loose else re.split(_GAP, group.columns[0].lstrip("."))[0]
        return group

    def _class(self, text: str) -> str | None:
        code = self.classes.code(text, in_column_name=True)
        return None if code is None else self.classes.names[code]

    def _splits(self, column: str) -> Iterator[tuple[str, str]]:
        """Ways to read a name as a prefix and a class, the longest class first."""
        yield "", column
        for gap in re.finditer(f"{_GAP}+|(?<=[a-zA-Z]{{1}})(?=\\d+$)", column):
            yield column[: gap.start()], column[gap.end() :].rstrip(")]")
        if (last := re.fullmatch(f"(.+?){_GAP}+([^\\W_]+)\\)?", column)) and names.folded(last[2]) in names.SCORE_WORDS:
            for prefix, text in self._splits(last[1]):
                yield f"{prefix}_{last[2]}".lstrip("_"), text

    def _with_classes(self, columns: Sequence[str], is_listed: bool) -> dict[str, Group]:
        """Columns that share a prefix and end in a class, by the model's name in that prefix."""
        sets: dict[str, dict[str, str]] = defaultdict(dict)
        strays: dict[str, dict[str, str]] = defaultdict(dict)
        for column in columns if len(self.classes) else ():
            splits = list(self._splits(column))
            # An exact match of a shorter class beats a mangled match of a longer one.
            known = [(prefix, text) for prefix, text in splits if self.classes.code(text) is not None]
            known = known or [(prefix, text) for prefix, text in splits if self._class(text)]
            if longer := [
                split for split in splits if known and self._class(split[1]) and len(split[1]) > len(known[0][1]) + 1
            ]:
                known = longer
            if known:
                sets[known[0][0]][self._class(known[0][1]) or ""] = column
            for prefix, text in splits if not known else ():
                strays[prefix][text] = column
        self.table.profiles([column for members in sets.values() for column in members.values()])
        groups = {}
        for prefix, members in sets.items():
            stem, is_usual = self._stem(prefix)
            is_usual = is_usual or names.folded(prefix) in ("", "p")
            if confirmed := self._confirmed(
                members, strays[prefix] if prefix or is_listed else {}, is_usual, is_listed
            ):
                lone = next(iter(confirmed.values())) if len(confirmed) == 1 else ""
                groups[stem if stem not in groups else prefix] = Group(stem or lone or prefix, by_class=confirmed)
        return groups

    def _confirmed(
        self, members: dict[str, str], strays: dict[str, str], is_usual: bool, is_listed: bool = False
    ) -> dict[str, str]:
        """The columns that really are a class's scores. `model_0` and `model_1` may just be two models."""
        profiles = self.table.profiles(list(members.values()))
        if not all(each.is_numeric for each in profiles):
            # One faulty column must not hide its model. It is refused later, where its line is known.
            return members if any(is_probability(each) and each.is_fractional for each in profiles) else {}
        if not (is_usual or is_listed or any(each.is_fractional for each in profiles)):
            return {}  # a feature in one-hot form
        for candidate in (members, members | strays) if strays else (members,):
            if len(candidate) > 1 and are_probabilities(self.table, [Score(column) for column in candidate.values()]):
                return candidate
        if not all(name.lstrip("-").isdigit() for name in members):
            return members if is_usual or is_listed or len(members) > 1 or is_probability(profiles[0]) else {}
        if any(text.isdigit() for text in strays):
            return {}
        if len(members) == 1:
            (column,) = members.values()
            # pandas calls a lone unnamed column 0.
            is_of_class = is_usual and column != "0" and names.numbers_a_class(column, self.target)
            return members if is_of_class and len(self.classes) <= 2 and profiles[0].is_fractional else {}
        is_full = len(members) == len(self.classes)
        are_scores = (
            len(members) > 2 and is_usual and all(each.extent.low < 0 or is_probability(each) for each in profiles)
        )
        return members if is_full and (is_listed or are_scores) else {}

    def _stem(self, name: str) -> tuple[str, bool]:
        """The name without the usual words at its ends, and whether there were any."""
        tokens = list(re.finditer(r"[A-Z]?[a-z]+\d*(?=[A-Z][a-z])|[^\W_]+", name))
        spare = names.PREDICTION_WORDS | names.FILLER_WORDS
        kept = [place for place, token in enumerate(tokens) if names.folded(token[0]) not in spare]
        outer = tokens[: kept[0]] + tokens[kept[-1] + 1 :] if kept else tokens
        if not any(names.folded(token[0]) in names.PREDICTION_WORDS for token in outer):
            return name, False
        stem = name[tokens[kept[0]].start() : tokens[kept[-1]].end()] if kept else ""
        return ("" if loose(stem) == loose(self.target) else stem), True

    def _add_usual_names(self, columns: Sequence[str], by_stem: dict[str, Group]) -> None:
        """`prediction`, `forest_prob` and their like; and `forest` or `forest_class` beside `forest_prob`."""
        stems = {column: self._stem(column) for column in columns}
        self.table.profiles([column for column, (_, is_usual) in stems.items() if is_usual])
        for column, (stem, is_usual) in stems.items():
            if is_usual:
                group = by_stem.setdefault(
                    stem, Group(column if stem.isdigit() else stem or column, "hinted" if stem else "named")
                )
                is_vector = self.table.profile(column).vector_width and not group.vector
                (group.vector if is_vector or column == MATRIX_COLUMN else group.loose).append(column)
        for column, (_, is_usual) in stems.items():
            stem = re.sub(f"{_GAP}class$", "", column, flags=re.I)
            if not is_usual and stem in by_stem and len(self.classes):
                counts = self.table.profile(column).counts
                if counts and all(self.classes.code(text) is not None for text in counts if text):
                    by_stem[stem].loose.append(column)


def listed_columns(table: Table, spec: str, free: Sequence[str]) -> tuple[str | None, list[str], bool] | None:
    """A `--predicted` entry as its name, its columns and whether they are one model; None if the table lacks them.

    Names and columns may hold `=` and commas themselves, so each reading is tried, the most literal first.
    """
    readings = [(None, spec), *((spec[:at], spec[at + 1 :]) for at, sign in enumerate(spec) if sign == "=" and at)]
    for name, text in readings:
        if column := table.find(text):
            return name, [column], True
        parts = [
            [column]
            if (column := table.find(part))
            else [each for each in free if fnmatchcase(names.folded(each), names.folded(part))]
            for part in text.split(",")
        ]
        if all(parts):
            return name, list(dict.fromkeys(column for part in parts for column in part)), bool(name) or len(parts) > 1
    return None
