"""Printing to a stream whose reader may have gone, or whose disk may be full."""

import os
import sys
from typing import TextIO

from reporter.errors import InputError


def say(text: str, stream: TextIO | None = None) -> None:
    """A reader that has had enough, such as `head`, is no fault."""
    stream = stream or sys.stdout
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries again at exit
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise InputError(
                f"Standard output cannot be written ({error.strerror}). Any reports were written in full."
            ) from None


def warn(text: str) -> None:
    say(f"reporter: {text}", sys.stderr)
