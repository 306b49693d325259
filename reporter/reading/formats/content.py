"""The bytes of a file or a pipe, their fingerprint and their encoding."""

import codecs
import hashlib
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes

from reporter import limits
from reporter.errors import InputError, quoted
from reporter.parallel import in_background

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp932", "cp1252"]


class Content:
    def __init__(self, path: Path) -> None:
        self.name = "standard input" if str(path) == "-" else path.name
        self.suffixes = [suffix.lower() for suffix in path.suffixes]
        self._path = path if path.is_file() else None
        self._state = _state_of(self._path)
        # A pipe can be read only once, so it is kept in memory.
        self._source: Any = self._path
        if not self._path:
            self._source = pa.py_buffer(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
        self._scanned = in_background(_scan, self.open())
        self._is_packed = self.read(2) == b"\x1f\x8b"
        if self._is_packed:
            self._source = self._unpacked()

    def _unpacked(self) -> Any:
        packed, unpacked = self.open(), pa.BufferOutputStream()
        with pa.input_stream(packed, compression="gzip") as stream:
            while block := stream.read(1 << 24):
                unpacked.write(block)
                self.check_unpacked_size(unpacked.tell(), packed.tell())
        return unpacked.getvalue()

    def check_unpacked_size(self, size: int, packed_size: int) -> None:
        if size > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed_size):
            raise InputError(
                f"{self.name} unpacks to more than {limits.UNPACKED_BYTES >> 20} MiB and {limits.UNPACKED_RATIO} "
                "times its size, which is the limit. If that is as it should be, give it as plain CSV."
            )

    def _check_unchanged(self) -> None:
        """The file is opened several times, and its hash must be that of the rows that were read."""
        if _state_of(self._path) != self._state:
            raise InputError(f"{self.name} changed while it was being read. Run again once it has been written.")

    def open(self) -> Any:
        if isinstance(self._source, Path):
            self._check_unchanged()
            return pa.OSFile(bytes(self._source))
        return pa.BufferReader(self._source)

    def read(self, size: int | None = None) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def sha256(self) -> str:
        """Ask once all rows have been read."""
        digest = self._scanned.result()[0]
        self._check_unchanged()
        return digest

    def line_feeds(self) -> int:
        return _scan(self.open())[1] if self._is_packed else self._scanned.result()[1]


def _state_of(path: Path | None) -> tuple[int, ...] | None:
    if path is None or not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _scan(stream: Any) -> tuple[str, int]:
    digest, line_feeds, block = hashlib.sha256(), 0, np.empty(1 << 20, np.uint8)
    with stream:
        while size := stream.readinto(block):
            digest.update(block[:size].data)
            line_feeds += int(np.count_nonzero(block[:size] == 10))
    return digest.hexdigest(), line_feeds


def encoding_of(content: bytes, given: str | None, name: str) -> str:
    if given:
        try:
            b"a".decode(given, errors="ignore")
        except LookupError:
            raise InputError(f"--encoding {quoted(given)} is no encoding. Try utf-8, cp1252 or cp932.") from None
        return codecs.lookup(given).name
    fitting = from_bytes(content, cp_isolation=ENCODINGS, preemptive_behaviour=False, threshold=100)
    # The library ranks by how like prose a text is, which a table is not. Valid UTF-8 is no accident.
    best = max(fitting, key=lambda each: each.encoding == "utf_8" and b"\0" not in content, default=None)
    if best is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252. Name its encoding with --encoding."
        )
    return codecs.lookup(best.encoding).name
