"""What shells do differently: quoting, and the globs that cmd.exe and PowerShell leave to the program."""

import glob
import os
import re
import shlex
from collections.abc import Iterable


def typed(words: Iterable[str]) -> str:
    """A command line for this system's shell."""
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave < > | & bare, which the shell takes for itself."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def as_words(option: str, value: str) -> list[str]:
    """A switch has the value "". argparse would take a value such as -1=0 for an option."""
    return [f"{option}={value}"] if value.startswith("-") else [option, value] if value else [option]


def expanded(patterns: Iterable[str]) -> list[str]:
    """One that matches nothing stays as it is, to be named in the error. Excel's lock files are passed over."""
    found = []
    for pattern in patterns:
        is_glob = re.search(r"[*?]", pattern) and not os.path.exists(pattern)
        matches = glob.glob(pattern.replace("[", "[[]")) if is_glob else []
        found += sorted(each for each in matches if not os.path.basename(each).startswith("~$")) or [pattern]
    return found
