"""Published files: taken from the data folder if they are there, else downloaded into it."""

import gzip
import hashlib
import sys
import zipfile
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from ginsd.artifacts import atomic_path
from ginsd.errors import GinsdError

TIMEOUT_SECONDS = 30
MAX_BYTES = 500_000_000  # packed or not; far above any file that we know


@dataclass(frozen=True)
class PublishedFile:
    name: str  # its usual name in the data folder
    urls: tuple[str, ...]  # the publisher's first
    sha256: str  # of the content, once unpacked
    member: str | None = None  # where it lies in the publisher's zip archive

    @property
    def local_names(self) -> list[str]:
        """A copy may also be unpacked, or keep the name that it had at any of its addresses."""
        return [self.name, self.name.removesuffix(".gz"), *map(_last_part, self.urls)]


def fetch(file: PublishedFile, folder: str | Path) -> bytes:
    """The unpacked, verified content. Only a download that passes the check is kept."""
    folder = Path(folder).expanduser()
    for path in (folder / name for name in file.local_names):
        if path.is_file():
            try:
                return _verified(file, path.read_bytes())
            except (OSError, GinsdError) as error:
                raise GinsdError(
                    f"{path}: {error}. Move it away to have it downloaded again, or give it a "
                    "name of your own in the config to use it as it is."
                ) from error
    failures = []
    for url in file.urls:
        try:
            packed = _download(url)
            content = _verified(file, packed)
        except (OSError, GinsdError) as error:
            failures.append(f"  {url}: {error}")
            continue
        with atomic_path(folder / _last_part(url)) as partial:
            partial.write_bytes(packed)
        return content
    raise GinsdError(
        "\n".join([f"could not download {file.name}:", *failures])
        + f"\nDownload it by hand and save it as {folder / _last_part(file.urls[0])}. "
        "`make demo` (config/demo.yaml) runs offline."
    )


def _last_part(url: str) -> str:
    return PurePosixPath(url).name


def _download(url: str) -> bytes:
    import requests  # here, because most runs download nothing

    received = bytearray()
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        # A job's stderr goes to its log, and this belongs on the terminal.
        with tqdm(
            desc=_last_part(url), total=size, unit="B", unit_scale=True, file=sys.__stderr__
        ) as bar:
            for chunk in response.iter_content(1 << 16):
                received += chunk
                bar.update(len(chunk))
                if len(received) > MAX_BYTES:
                    raise GinsdError(f"it is larger than {MAX_BYTES:,} bytes")
    return bytes(received)


def _verified(file: PublishedFile, content: bytes) -> bytes:
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_BYTES)
        elif content.startswith(b"PK") and file.member:
            with zipfile.ZipFile(BytesIO(content)).open(file.member) as member:
                content = member.read(MAX_BYTES)
    except (EOFError, KeyError, zlib.error, zipfile.BadZipFile) as error:
        raise GinsdError(f"it cannot be unpacked ({error})") from error
    found = hashlib.sha256(content).hexdigest()
    if found != file.sha256:
        raise GinsdError(f"its content has the checksum {found}, not {file.sha256}")
    return content
