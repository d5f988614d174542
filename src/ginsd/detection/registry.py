"""Every method, as data. Importing this imports none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ginsd.detection.parameters import Parameter
from ginsd.detection.parameters import checked_parameters as checked_parameters
from ginsd.detection.posterior.parameters import PARAMETERS as POSTERIOR
from ginsd.errors import unknown_name

Kind = Literal["gin-sd", "ablation", "baseline", "reference", "posterior", "user"]


@dataclass(frozen=True)
class Method:
    import_path: str
    label: str
    kind: Kind
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    citation: str = ""
    learns: bool = False  # it cannot predict until it is fitted
    times: Literal["ignores", "uses", "needs"] = "ignores"
    probabilities: bool = False  # its scores are calibrated probabilities
    approximate: bool = False  # built from an outline of its paper
    preparer: str | None = None  # the class whose `prepare` gives features worth storing
    preparer_parameters: tuple[str, ...] = ()  # what that class takes; all zero means no features
    base: str | None = None  # the method that this one varies, by `changes`
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_network(self) -> bool:
        return TRAINING.keys() <= self.parameters.keys()

    @property
    def defaults(self) -> dict[str, Any]:
        return {**{name: p.default for name, p in self.parameters.items()}, **self.changes}


TRAINING = {
    "steps": Parameter(600, "optimiser steps, unless training stops early", low=1),
    "learning_rate": Parameter(0.02, "Adam's peak rate, reached after a tenth of the steps"),
    "patience": Parameter(4, "validation checks (ten in all) without gain before stopping", low=1),
    "batch_nodes": Parameter(2000, "small graphs are batched up to this many nodes", low=1),
    "step_size": Parameter(250_000, "most arcs + 10 × nodes in a step; else sampled", low=100),
}


def _size(layers: int, width: int) -> dict[str, Parameter]:
    return {
        "layers": Parameter(layers, "number of layers", low=1),
        "width": Parameter(width, "features in a hidden layer, or in each of its heads", low=1),
    }


def _network(
    path: str, label: str, citation: str, own: dict[str, Parameter], **more: Any
) -> Method:
    path = f"ginsd.detection.baselines.{path}"
    return Method(path, label, "baseline", TRAINING | own, citation, learns=True, **more)


def _ablation(label: str, **changes: Any) -> Method:
    return replace(_GIN_SD, label=label, kind="ablation", base="gin-sd", changes=changes)


_ALPHA = {"alpha": Parameter(0.5, "LPSI's share of a label that comes from neighbours", high=0.99)}
_GIN_SD = Method(
    "ginsd.detection.gin_sd.detector:GinSd",
    "GIN-SD",
    "gin-sd",
    TRAINING
    | _size(3, 16)
    | {
        "heads": Parameter(4, "attention heads", low=1),
        "eigenvectors": Parameter(8, "k, the length of the positional embedding; 0 drops it"),
        "use_times": Parameter(True, "whether X2, the time, is an input"),
        "attention": Parameter(True, "false weighs all neighbours equally"),
        "balance": Parameter(True, "false sets ξ = 1"),
        "weight_penalty": Parameter(1e-4, "λ, for each source in the batch"),
        "kernel": Parameter("fused", "ours, or DGL's stock GATv2Conv", choices=("fused", "stock")),
    },
    "Cheng, Zhu, Tang, Gao and Wang, AAAI 2024",
    learns=True,
    times="uses",
    preparer="ginsd.detection.gin_sd.positions:Positions",
    preparer_parameters=("eigenvectors",),
)

METHODS: dict[str, Method] = {
    "gin-sd": _GIN_SD,
    "no-pem": _ablation("No PEM", eigenvectors=0),
    "no-afm": _ablation("No AFM", attention=False),
    "no-balance": _ablation("No balance", balance=False),
    "state-only": replace(
        _ablation("State only", eigenvectors=0, use_times=False), times="ignores"
    ),
    "lpsi": Method(
        "ginsd.detection.baselines.lpsi:Lpsi", "LPSI", "baseline", _ALPHA, "Wang et al., AAAI 2017"
    ),
    "epa": Method(
        "ginsd.detection.baselines.epa:Epa",
        "EPA",
        "baseline",
        {
            "rounds": Parameter(10, "most rounds of K-means", low=1),
            "contenders": Parameter(32, "most nodes of a cell that are scored", low=1),
        },
        "Ali et al., CIKM 2019",
        learns=True,
    ),
    "gcnsi": _network("gcnsi:Gcnsi", "GCNSI", "Dong et al., CIKM 2019", _size(3, 64) | _ALPHA),
    "sign": _network(
        "sign:Sign",
        "SIGN",
        "Li et al., 2021",
        _size(3, 64) | {"neighbour_credit": Parameter(0.01, "weight of the neighbours' term")},
        approximate=True,
    ),
    "gcssi": _network(
        "gcssi:Gcssi",
        "GCSSI",
        "Dong et al., 2022",
        {
            "width": Parameter(32, "features in the GRU's state", low=1),
            "stray_penalty": Parameter(0.05, "weight of mass that is not beside the later front"),
        },
        times="needs",
        approximate=True,
    ),
    "resgcn": _network("resgcn:ResGcn", "ResGCN", "Shah et al., 2020", _size(3, 64)),
    "ivgd": _network(
        "ivgd:Ivgd",
        "IVGD",
        "Wang, Jiang and Zhao, WWW 2022",
        _size(5, 16) | {"inversions": Parameter(10, "fixed-point steps for each half", low=1)},
    ),
    "sl-vae": _network(
        "sl_vae:SlVae",
        "SL-VAE",
        "Ling et al., KDD 2022",
        {
            "width": Parameter(64, "the VAE's hidden layer; it shrinks as the graph grows", low=1),
            "descents": Parameter(20, "gradient steps on the sources, when predicting", low=1),
            "descent_rate": Parameter(0.1, "the size of those steps"),
        },
    ),
    "earliest": Method(
        "ginsd.detection.baselines.rules:Earliest", "Earliest", "reference", times="needs"
    ),
    "all-infected": Method(
        "ginsd.detection.baselines.rules:AllInfected", "All infected", "reference"
    ),
    "no-sources": Method("ginsd.detection.baselines.rules:NoSources", "No sources", "reference"),
    "posterior": Method(
        "ginsd.detection.posterior.detector:Posterior",
        "Posterior",
        "posterior",
        POSTERIOR,
        "belief propagation after Altarelli et al., PRL 2014",
        times="uses",
        probabilities=True,
    ),
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    return METHODS[name]
