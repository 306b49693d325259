"""The bytes of a file or a pipe, unpacked, and their fingerprint."""

import hashlib
import lzma
import re
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reporter import limits
from reporter.errors import InputError, listed
from reporter.parallel import in_background

PACKED = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "xz": rb"\xfd7zXZ",
    "zip": rb"PK\x03",
}
# The members by which a zip file is a format of its own, and those that are no table.
_DOCUMENT = r"(?i)\[Content_Types\]\.xml|xl/workbook\..*|mimetype|.*\.npy"
_CLUTTER = r"(?i)(.*/)?(\..*|_SUCCESS|(readme|licen[cs]e)[^/]*|[^/]*\.(md|pdf|png|html|py|ipynb))?"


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
        packing = next((name for name, magic in PACKED.items() if re.match(magic, self.read(10))), None)
        self._is_packed = packing is not None
        try:
            self._source = self._unpacked(packing) if packing else self._source
        except (EOFError, RuntimeError, ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
            raise error if isinstance(error, InputError) else OSError(error) from None

    def _unpacked(self, packing: str) -> Any:
        packed, unpacked = self.open(), pa.BufferOutputStream()
        if packing == "zip":
            archive = zipfile.ZipFile(packed)
            if any(re.fullmatch(_DOCUMENT, name) for name in archive.namelist()):
                self.check_unpacked_size(sum(member.file_size for member in archive.infolist()), packed.size())
                return self._source
            tables = [name for name in archive.namelist() if not re.fullmatch(_CLUTTER, name)]
            if len(tables) != 1:
                raise InputError(f"{self.name} holds {listed(tables) or 'no table'}. Unpack it, and name the files.")
            self.suffixes += Path(tables[0].lower()).suffixes
            stream: Any = archive.open(tables[0])
        else:
            stream = lzma.LZMAFile(packed) if packing == "xz" else pa.input_stream(packed, packing)  # noqa: SIM115
        with stream:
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
    digest = hashlib.sha256()
    line_feeds = 0
    block = np.empty(1 << 20, np.uint8)
    with stream:
        while size := stream.readinto(block):
            digest.update(block[:size].data)
            line_feeds += int(np.count_nonzero(block[:size] == 10))
    return digest.hexdigest(), line_feeds
