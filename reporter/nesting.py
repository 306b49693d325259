"""How deeply JSON nests. Parsers and Arrow spend time and memory on every level, so it is checked first."""

import numpy as np

from reporter import limits
from reporter.errors import InputError

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def check_nesting(json: bytes, name: str) -> None:
    unescaped = json.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    is_quote = marks == ord('"')
    brackets = marks[~(is_quote | np.logical_xor.accumulate(is_quote))]
    depth = np.cumsum(np.where((brackets == ord("[")) | (brackets == ord("{")), 1, -1)).max(initial=0)
    if depth > limits.NESTING:
        raise InputError(
            f"{name} nests lists or objects {depth:,} deep, and the limit is {limits.NESTING}. Check that it is the "
            "right file."
        )
