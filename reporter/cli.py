"""The command. It imports little until the arguments have been parsed, so that `--help` is instant."""

import argparse
import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from reporter.errors import InputError
from reporter.options import DECLARED, GROUPS, LOOKS, described, flag
from reporter.output.escaping import printable
from reporter.shell import as_words, expanded, typed
from reporter.streams import say, warn
from reporter.tuning import tune_for_one_run
from reporter.version import VERSION

if TYPE_CHECKING:
    from reporter.reading.plan import Answer, Question

BAD_INPUT, INTERRUPTED = 2, 130
OUTPUT_HELP = "write this file: .html, .pdf, .docx, .json, .xlsx, .csv or .md; repeatable (default: report.html)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def _print_message(self, message: str, file: Any = None) -> None:
        say(message.rstrip(), file)


def _add_options(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    groups = {title: parser.add_argument_group(title) for title in GROUPS}
    for name in names:
        spec = DECLARED[name]
        how: dict[str, Any] = {"action": "append" if spec.default == () else "store", "metavar": spec.metadata["value"]}
        how = {"action": "store_true"} if spec.default is False else how
        about = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", described(name)).replace("`", "").replace("%", "%%")
        about += "; repeatable" if spec.default == () else ""
        groups[spec.metadata["group"]].add_argument(flag(name), default=None, help=about, **how)


def _parsers() -> tuple[_Parser, dict[str, _Parser]]:
    parser = _Parser(prog="reporter", description="Turn several models' predictions into a comparison report.")
    parser.add_argument("--version", action="version", version=f"reporter {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, arguments: str, about: str) -> argparse.ArgumentParser:
        usage = f"reporter {name} {arguments} [options]"
        return commands.add_parser(name, usage=usage, help=about, description=about, allow_abbrev=False)

    app = command("app", "[--port N] [--no-browser]", "open a page in the browser that makes the report")
    app.add_argument("--port", type=int, default=0, metavar="N", help="listen on this port (default: a free one)")
    app.add_argument("--no-browser", action="store_true", help="only print the page's address")
    compare = command("compare", "[NAME=]FILE... [-o OUT]...", "compare models and write the report")
    inspect = command("inspect", "[NAME=]FILE...", "show how the files would be read, without comparing")
    for each in (compare, inspect):
        each.add_argument(
            "files", nargs="*", metavar="[NAME=]FILE", help="predictions of one model or several; - is a pipe"
        )
        each.add_argument("--config", metavar="FILE.toml", help="take the files and options from this file")
        _add_options(each, DECLARED)
    render = command("render", "RESULT.json -o OUT...", "write reports from a saved result")
    render.add_argument("result", metavar="RESULT.json")
    _add_options(render, LOOKS)
    for each in (compare, render):
        each.add_argument("-o", "--out", action="append", metavar="OUT", help=OUTPUT_HELP)
    verify = command("verify", "REPORT FILE...", "recompute a report, and say whether it matches its files")
    verify.add_argument("report", metavar="REPORT", help="a .pdf, .html or .json that reporter wrote")
    verify.add_argument("files", nargs="+", metavar="FILE", help="its input files, the truth file too, in any order")
    _add_options(verify, ["theme"])
    return parser, commands.choices


def _parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any]]:
    parser, commands = _parsers()
    if arguments and arguments[0] not in commands and _is_file(arguments[0]):  # as when files are dropped on it
        arguments = ["compare", *arguments]
    if not arguments or arguments[0] not in commands:
        parser.parse_args(arguments or ["--help"])
    values = vars(commands[arguments[0]].parse_intermixed_args(arguments[1:]))
    if "files" in values:
        values["files"] = expanded(values["files"])
    return arguments[0], values


def _is_file(argument: str) -> bool:
    return not argument.startswith("-") and bool(os.path.splitext(argument)[1] or os.path.exists(argument))


def _app(port: int, no_browser: bool) -> int:
    try:
        from reporter.app.server import serve
    except ModuleNotFoundError as error:
        raise InputError(
            f'The page needs {error.name}. Start it with `python run.py app`, or run: pip install ".[app]"'
        ) from None
    serve(port, opens_browser=not no_browser)
    return 0


def _run(command: str, values: dict[str, Any], is_own_process: bool) -> int:
    if command == "app":
        return _app(**values)
    from reporter.helper import drawing_helper

    if is_own_process:
        tune_for_one_run(may_use_spark=bool(values.get("spark") or values.get("config")))
    wanted = values["out"] or [".html"] if is_own_process and command == "compare" else []
    with drawing_helper(wanted) as helper:
        from reporter import commands

        return getattr(commands, command)(**values, **({"helper": helper} if command == "compare" else {}))


def _asked(questions: Sequence["Question"], arguments: Sequence[str]) -> str:
    """Each question with its answers, and then the whole command that gives the likeliest of each."""
    from reporter.wording import Language

    def words(answer: "Answer") -> list[str]:
        return [word for option, value in answer for word in as_words(option, value)]

    lines = []
    for question in questions:
        lines += [Language("en").tell(question.text), *(f"    {typed(words(each))}" for each in question.answers)]
    likeliest = [word for question in questions for word in words(question.answers[0])]
    lines += ["With the first answer, the command is:", f"    {typed(['reporter', *arguments, *likeliest])}"]
    return "\n".join(map(printable, lines))


def main(arguments: Sequence[str], is_own_process: bool = False) -> int:
    try:
        return _run(*_parse(arguments), is_own_process)
    except InputError as error:
        warn(_asked(error.questions, arguments) if error.questions else printable(str(error)))
        return BAD_INPUT
    except MemoryError:
        warn("There is not enough memory for this comparison. Use fewer models or segments, or give --spark.")
        return BAD_INPUT
    except KeyboardInterrupt:
        warn("interrupted")
        return INTERRUPTED
