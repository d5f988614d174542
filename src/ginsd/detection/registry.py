"""The table of built-in methods. Each class declares its own parameters, citation and evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ginsd.detection.method import Declaration, Kind, Method
from ginsd.detection.parameters import declared_parameters
from ginsd.errors import unknown_name


@dataclass(frozen=True)
class Entry:
    """A line of the table. Its class is imported only when `find_method` is asked for it."""

    import_path: str
    label: str
    kind: Kind
    base: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)


def _baseline(path: str, label: str, kind: Kind = "baseline") -> Entry:
    return Entry(f"ginsd.detection.baselines.{path}", label, kind)


def _ablation(label: str, **changes: Any) -> Entry:
    return Entry(_GIN_SD, label, "ablation", "gin-sd", changes)


_GIN_SD = "ginsd.detection.gin_sd.detector:GinSd"
_RESGCN = "ginsd.detection.baselines.resgcn:ResGcn"

METHODS: dict[str, Entry] = {
    "gin-sd": Entry(_GIN_SD, "GIN-SD", "gin-sd"),
    "no-pem": _ablation("No PEM", eigenvectors=0),
    "no-afm": _ablation("No AFM", attention=False, own_weights=True),
    "mean-only": _ablation("Mean only", attention=False),
    "no-graph": _ablation("No graph", neighbours=False),
    "no-balance": _ablation("No balance", balance=False),
    "state-only": _ablation("State only", eigenvectors=0, use_times=False),
    "lpsi": _baseline("lpsi:Lpsi", "LPSI"),
    "epa": _baseline("epa:Epa", "EPA"),
    "gcnsi": _baseline("gcnsi:Gcnsi", "GCNSI"),
    "sign": _baseline("sign:Sign", "SIGN"),
    "gcssi": _baseline("gcssi:Gcssi", "GCSSI"),
    "resgcn": Entry(_RESGCN, "ResGCN", "baseline"),
    "ivgd": _baseline("ivgd:Ivgd", "IVGD"),
    "sl-vae": _baseline("sl_vae:SlVae", "SL-VAE"),
    "resgcn-timed": Entry(_RESGCN, "ResGCN, timed", "reference", "resgcn", {"use_times": True}),
    "jordan": _baseline("jordan:Jordan", "Jordan centre", "reference"),
    "netsleuth": _baseline("netsleuth:NetSleuth", "NetSleuth", "reference"),
    "earliest": _baseline("rules:Earliest", "Earliest", "reference"),
    "all-infected": _baseline("rules:AllInfected", "All infected", "reference"),
    "no-sources": _baseline("rules:NoSources", "No sources", "reference"),
    "posterior": Entry("ginsd.detection.posterior.detector:Posterior", "Posterior", "posterior"),
}


@cache
def find_method(name: str) -> Method:
    from ginsd.detection.detector import import_detector  # here, so that --help loads no NumPy

    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    entry = METHODS[name]
    return replace(describe(import_detector(entry.import_path)), **vars(entry))


def describe(detector: type) -> Method:
    """A class as a method, ours or a user's."""
    from ginsd.detection.detector import Learner
    from ginsd.detection.networks.detector import TRAINING, NetworkDetector

    # Not inherited, since a subclass may read evidence that its parent does not.
    declaration = vars(detector).get("declaration", Declaration())
    is_network = issubclass(detector, NetworkDetector)
    return Method(
        f"{detector.__module__}:{detector.__qualname__}",
        detector.__name__,
        "user",
        declaration,
        declared_parameters(detector) | (TRAINING if is_network else {}),
        learns=issubclass(detector, Learner) and declaration.needs_training,
        is_network=is_network,
    )
