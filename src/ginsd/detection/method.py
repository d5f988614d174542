"""What is known of a method without running it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ginsd.detection.parameters import Parameter

# A baseline is one of the GIN-SD paper's, and a reference any other that we compare with.
Kind = Literal["gin-sd", "ablation", "baseline", "reference", "posterior", "user"]
Times = Literal["ignores", "uses", "needs"]


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a detector's class says of itself. The defaults are safe for any class."""

    citation: str = ""
    times: Times = "uses"
    times_switch: str | None = None  # a parameter that, if false, makes it ignore times
    parents: bool = True  # it reads who told whom
    random: bool = True  # its scores depend on the seed, so that repeats differ
    probabilities: bool = False  # its scores are calibrated probabilities
    needs_training: bool = True  # if it learns at all; else `fit` only improves it
    one_graph: bool = False  # what it learns holds only on the graph that it was trained on
    approximate: bool = False  # built from an outline of its paper
    preparer: str | None = None  # the class whose `prepare` gives features worth storing
    # What that class takes, if not every parameter. If these are all zero, there are no features.
    preparer_parameters: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Method:
    """A detector's class, with values for its parameters."""

    import_path: str
    label: str
    kind: Kind
    declaration: Declaration = field(default_factory=Declaration)
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    learns: bool = False  # it cannot predict until it is fitted
    is_network: bool = False  # it trains in the shared loop, under the shared budget
    base: str | None = None  # the method that this one varies, by `changes`
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def built_in(self) -> bool:
        return self.import_path.startswith("ginsd.")

    @property
    def defaults(self) -> dict[str, Any]:
        return {**{name: p.default for name, p in self.parameters.items()}, **self.changes}

    @property
    def feature_parameters(self) -> dict[str, Any] | None:
        """What its preparer is made with, or None if it has no features to store."""
        if not self.declaration.preparer:
            return None
        if self.declaration.preparer_parameters is None:
            return self.defaults
        values = {name: self.defaults[name] for name in self.declaration.preparer_parameters}
        return values if any(values.values()) else None

    @property
    def times(self) -> Times:
        switch = self.declaration.times_switch
        return "ignores" if switch and not self.defaults[switch] else self.declaration.times
