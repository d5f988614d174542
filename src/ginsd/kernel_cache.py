"""A place for Numba's compiled kernels, when the package and the home folder are read-only."""

import os
import sys
from pathlib import Path


def find_place_for_kernels() -> None:
    """Numba tries NUMBA_CACHE_DIR, the package and the user's cache, and fails if none will do."""
    if os.environ.get("NUMBA_CACHE_DIR") or _writable(Path(__file__).parent / "__pycache__"):
        return
    from platformdirs import user_cache_path

    if _writable(user_cache_path("numba", appauthor=False)):
        return
    os.environ["NUMBA_CACHE_DIR"] = _private_folder()
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _private_folder() -> str:
    """The same at each run, unless others could write there: Numba runs what it finds in it."""
    import stat
    import tempfile

    if sys.platform != "win32":
        folder = Path(tempfile.gettempdir(), f"ginsd-kernels-{os.getuid()}")
        if not os.path.lexists(folder):
            folder.mkdir(0o700, exist_ok=True)
        found = folder.lstat()
        if found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700:
            return str(folder)
    return tempfile.mkdtemp(prefix="ginsd-kernels-")
