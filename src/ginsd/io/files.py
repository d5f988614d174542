"""A file's content, unpacked within the size limits."""

import bz2
import gzip
import logging
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any

import charset_normalizer

from ginsd.errors import GinsdError
from ginsd.io import limits

log = logging.getLogger(__name__)

_OPENERS: dict[tuple[bytes, ...], Callable[..., Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
ZIP = b"PK\x03\x04"
# Members that show a zip file to be a format of its own: xlsx, xlsb, ods, a sparse matrix.
_PACKED_FORMATS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "format.npy"}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError)
_CHUNK = 1 << 22
# What archives hold beside their data. KONECT's have README.*, meta.* and ent.* files.
_EXTRAS = (".", "readme", "license", "licence", "citing", "meta.", "ent.")
_NOT_READ = {
    rb"MATLAB \d": "a MATLAB .mat file",
    rb"\x93NUMPY": "a NumPy .npy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\x89HDF": "an HDF5 file",
    rb"ARROW1\0": "an Arrow or Feather file",
    rb"RD[AX]\d\n|X\n\0": "an R data file",
    rb"SQLite format": "an SQLite database",
    rb"%PDF-": "a PDF",
    rb"(?i)\s*<(?:!doctype )?html": "a web page",
    rb"(?i)\s*(?:strict\s+)?(?:di)?graph\b[^\[\n]*\s*\{(?!['}])": "Graphviz's DOT",
    rb"(?i)dl\s+n\s*=": "UCINET's DL",
    rb"nodedef>": "GUESS's GDF",
    rb"\[.*\]->\[": "a Twitter15 or Twitter16 propagation tree",
}


@dataclass(frozen=True)
class Content:
    label: str  # the path, for messages
    data: bytes

    def text(self) -> str:
        """UTF-8, UTF-16 or Windows-1252, with Unix line ends."""
        # Lists of names do not look like prose, so no sample of them is judged as such.
        decoded = charset_normalizer.from_bytes(
            self.data, 1, 1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if decoded is None or "\0" in (text := str(decoded)):
            raise GinsdError(
                f"{self.label} holds NUL or other bytes that are not text. If it is text, "
                "save it as UTF-8."
            )
        if decoded.encoding == "cp1252":
            log.info(f"{self.label} is not UTF-8, and is read as Windows-1252.")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_content(path: str | Path) -> Content:
    """Read a plain, gzip, bzip2, xz, zip or tar file. A workbook or .npz stays packed."""
    label = str(path)
    try:
        with Path(path).open("rb") as stream:
            limits.check_limit(Path(path).stat().st_size, limits.MAX_BYTES, "bytes", label)
            data = _read_at_most(stream, limits.MAX_BYTES, label)
    except OSError as error:
        raise GinsdError(f"cannot read {label}: {error.strerror or error}") from error
    try:
        data = _unpack(data, label)
    except (*_DAMAGE, zipfile.BadZipFile, tarfile.TarError) as error:
        raise GinsdError(f"cannot unpack {label}, which may be cut short: {error}") from error
    for start, kind in _NOT_READ.items():
        if re.match(start, data[:200]):
            raise GinsdError(f"{label} is {kind}, a format that is not read. Save it as CSV.")
    return Content(label, data)


def _unpack(data: bytes, label: str) -> bytes:
    allowed = max(limits.MAX_EXPANSION * len(data), limits.ALWAYS_UNPACKED_BYTES)
    allowed = min(allowed, limits.MAX_BYTES)
    for signatures, opener in _OPENERS.items():
        if data.startswith(signatures):
            with opener(BytesIO(data)) as stream:
                data = _read_at_most(stream, allowed, label)
    if data[257:262] == b"ustar" and b"\0" in data[:257]:
        with tarfile.open(fileobj=BytesIO(data), mode="r:") as tar:
            name = _only_member([entry.name for entry in tar if entry.isfile()], label)
            data = _read_at_most(tar.extractfile(name) or BytesIO(), allowed, label)
    elif data.startswith(ZIP) and _PACKED_FORMATS.isdisjoint(zip_sizes(data)):
        with zipfile.ZipFile(BytesIO(data)) as archive:
            name = _only_member([n for n in archive.namelist() if not n.endswith("/")], label)
            data = _read_at_most(archive.open(name), allowed, label)
    if data.startswith(ZIP):
        # zipfile never reads past a member's stated size, so the statement can be trusted.
        size = sum(zip_sizes(data).values())
        limits.check_limit(size, min(allowed, limits.MAX_MARKUP_BYTES), "bytes unpacked", label)
    return data


def zip_sizes(data: bytes) -> dict[str, int]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {entry.filename: entry.file_size for entry in archive.infolist()}


def _only_member(names: list[str], label: str) -> str:
    wanted = [n for n in names if not PurePosixPath(n).name.lower().startswith(_EXTRAS)]
    if len(wanted) != 1:
        raise GinsdError(
            f"{label} holds {len(wanted)} data files ({', '.join(wanted[:6])}). "
            "Unpack it, and name the one to read."
        )
    return wanted[0]


def _read_at_most(stream: IO[bytes], allowed: int, label: str) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        if size > allowed:
            raise GinsdError(
                f"{label} expands to more than {allowed:,} bytes. The limit is "
                f"{limits.MAX_BYTES:,} bytes, or {limits.MAX_EXPANSION} times the packed size."
            )
        chunks.append(chunk)
    return b"".join(chunks)
