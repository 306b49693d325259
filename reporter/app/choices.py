"""What the page's form holds, and the files and options that it stands for."""

from typing import Any

import tomli_w
from msgspec import Struct, field

from reporter.errors import InputError, quoted
from reporter.options import DECLARED, INFERENCE, PATHS, REPORT, flag
from reporter.reading.plan import Answer
from reporter.shell import as_words, typed

# A request may set only these, so none can name a place to read, write or connect to.
OFFERED = [name for name, spec in DECLARED.items() if spec.metadata["label"] and name not in PATHS]
ROLES = [name for name in OFFERED if DECLARED[name].metadata["value"].endswith(("COLUMN", "COLUMNS"))]
FILE_USES = ["truth", "history"]  # besides predictions
# The plan is the same whatever these are.
_AFTER_READING = {name for name in OFFERED if DECLARED[name].metadata["group"] in (INFERENCE, REPORT)} - {"independent"}


def label(option: str) -> str:
    return DECLARED[option].metadata["label"]


def option_of(its_flag: str) -> str:
    return its_flag.removeprefix("--").replace("-", "_")


def _is_overruled(option: str, value: str, roles: list[tuple[str, str]]) -> bool:
    named = {value, *value.rpartition("=")[2].split(",")}
    return option in ROLES and any(column in named for _, column in roles)


class Arguments(Struct, frozen=True):
    """The arguments of `reporter.compare`. Files go by their bare names."""

    files: list[tuple[str | None, str]]
    options: dict[str, Any]

    def _arguments(self) -> list[str]:
        return [f"{name}={file}" if name else file for name, file in self.files]

    def command(self) -> str:
        words = ["reporter", "compare", *(f"./{each}" if each[0] == "-" else each for each in self._arguments())]
        for name, value in self.options.items():
            for each in value if isinstance(value, list) else [value]:
                words += as_words(flag(name), "" if each is True else each)
        return typed([*words, "-o", "report.html"])

    def toml(self) -> str:
        return tomli_w.dumps({"files": self._arguments(), "out": ["report.html"], **self.options})


class Choices(Struct, frozen=True):
    """The form's fields are option:NAME, use:FILE, role:FILE/COLUMN and model:FILE/COLUMN."""

    files: tuple[str, ...] = ()
    form: dict[str, list[str]] = field(default_factory=dict)
    answers: tuple[Answer, ...] = ()

    def value(self, name: str, place: int = 0) -> str:
        return "".join(self.form.get(name, [])[place : place + 1])

    def of_columns(self, kind: str, file: str) -> dict[str, str]:
        start = f"{kind}:{file}/"
        return {
            key.removeprefix(start): text
            for key in self.form
            if key.startswith(start) and (text := self.value(key).strip())
        }

    def roles(self) -> list[tuple[str, str]]:
        """Each role that was picked, with its column."""
        picked = [(role, column) for file in self.files for column, role in self.of_columns("role", file).items()]
        return [each for each in dict.fromkeys(picked) if each[0] in ROLES]

    def check(self) -> None:
        """To drop the earlier choice instead would lose it whenever the arrow keys pass over a role."""
        uses = [(use, file) for file in self.files if (use := self.value(f"use:{file}")) in FILE_USES]
        first: dict[str, str] = {}
        for option, holder in (*self.roles(), *uses):
            if DECLARED[option].default != () and first.setdefault(option, holder) != holder:
                both = f"{quoted(holder)} and {quoted(first[option])}"
                raise InputError(f"{both} are both set to {quoted(label(option))}. Change one of them.")

    def for_reading(self) -> "Choices":
        kept = {key: texts for key, texts in self.form.items() if key.removeprefix("option:") not in _AFTER_READING}
        return Choices(self.files, {key: texts for key, texts in kept.items() if any(texts)}, self.answers)

    def request(self) -> Arguments:
        """All but the models that were picked or renamed, which take the plan to express."""
        given = [(option_of(its_flag), value) for answer in self.answers for its_flag, value in answer]
        roles = self.roles()
        # A role from a column's list wins over an answer about that column.
        given = [(name, value) for name, value in given if name in OFFERED and not _is_overruled(name, value, roles)]
        given += [(role, column) for role, column in roles if role != "predicted"]
        for name in OFFERED:
            lines = [line.strip() for text in self.form.get(f"option:{name}", []) for line in text.splitlines()]
            given += [(name, line) for line in lines if line and line != DECLARED[name].default]
        given += [(use, file) for file in self.files if (use := self.value(f"use:{file}")) in FILE_USES]
        options: dict[str, Any] = {}
        for name, value in dict.fromkeys(given):
            default = DECLARED[name].default
            if default == ():
                options.setdefault(name, []).append(value)
            else:
                options[name] = True if default is False else value
        return Arguments([(None, file) for file in self.files if file not in map(options.get, FILE_USES)], options)
