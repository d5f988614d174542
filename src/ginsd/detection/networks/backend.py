"""torch and DGL, which only some platforms have."""

import sys
from importlib.util import find_spec
from types import ModuleType

from ginsd.errors import GinsdError


def require_backend(method: str) -> None:
    if not (find_spec("torch") and find_spec("dgl")):
        raise GinsdError(
            f"{method} is a neural network, and needs torch and DGL. They are installed with ginsd "
            "on Python 3.11 and 3.12, under Linux or macOS. The methods that are not networks, "
            "such as posterior, lpsi and epa, work here."
        )


def import_dgl() -> ModuleType:
    require_backend("This method")
    # DGL 2's graphbolt is built for old versions of torch alone, and nothing here uses it.
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))
    import dgl

    return dgl
