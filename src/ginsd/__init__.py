"""Find where a rumor started, and whom to tell the truth first."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ginsd.kernel_cache import find_place_for_kernels

if TYPE_CHECKING:
    from ginsd.api.containing import contain as contain
    from ginsd.api.locating import locate as locate
    from ginsd.api.simulating import simulate as simulate
    from ginsd.api.simulating import train as train
    from ginsd.detection.detector import Detector as Detector
    from ginsd.detection.detector import Learner as Learner
    from ginsd.detection.detector import Prediction as Prediction
    from ginsd.detection.networks.detector import NetworkDetector as NetworkDetector
    from ginsd.detection.networks.network import Network as Network
    from ginsd.detection.parameters import parameter as parameter
    from ginsd.errors import GinsdError as GinsdError
    from ginsd.graph import Graph as Graph
    from ginsd.io.graphs import read_graph as read_graph
    from ginsd.io.observations import read_observations as read_observations
    from ginsd.observation import Example as Example
    from ginsd.observation import Observation as Observation
    from ginsd.studies.detection.examples import load_examples as load_examples

find_place_for_kernels()

# Imported on first use, so that `ginsd --help` and dry runs load nothing heavy.
_HOMES = {
    "locate": "api.locating",
    "contain": "api.containing",
    "simulate": "api.simulating",
    "train": "api.simulating",
    "read_graph": "io.graphs",
    "read_observations": "io.observations",
    "Graph": "graph",
    "Observation": "observation",
    "Example": "observation",
    "Detector": "detection.detector",
    "Learner": "detection.detector",
    "Prediction": "detection.detector",
    "NetworkDetector": "detection.networks.detector",
    "Network": "detection.networks.network",
    "parameter": "detection.parameters",
    "load_examples": "studies.detection.examples",
    "GinsdError": "errors",
}
__all__ = [name for name in _HOMES if name != "Network"]  # which only platforms with torch have


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ginsd' has no attribute {name!r}")
    return getattr(import_module(f"ginsd.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
