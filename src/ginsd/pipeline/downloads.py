"""Published files: taken from the data folder if they are there, else downloaded into it."""

import gzip
import hashlib
import sys
import zipfile
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ginsd.artifacts import atomic_path
from ginsd.errors import GinsdError

TIMEOUT_SECONDS = 30
RETRIES = 2  # of each address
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


class _Progress(tqdm):
    def __bool__(self) -> bool:
        return True  # or pooch would not call `update` where the size is unknown

    def update(self, n: float | None = 1) -> None:
        super().update(n or 0)
        if self.n > MAX_BYTES:
            raise OSError(f"it is larger than {MAX_BYTES:,} bytes")


def _download(url: str) -> bytes:
    """Our checksums are of the unpacked content, which all addresses share, so pooch gets none."""
    import pooch  # here, because most runs download nothing

    name = _last_part(url)
    # A job's stderr goes to its log, and this belongs on the terminal.
    bar = _Progress(desc=name, unit="B", unit_scale=True, leave=False, file=sys.__stderr__)
    with TemporaryDirectory() as scratch, bar:
        source = pooch.create(
            scratch, "", registry={name: None}, urls={name: url}, retry_if_failed=RETRIES
        )
        downloader = pooch.HTTPDownloader(bar, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
        return Path(source.fetch(name, downloader=downloader)).read_bytes()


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
