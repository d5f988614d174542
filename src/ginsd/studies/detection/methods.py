"""From a method's name and the config to the class and parameters that run."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ginsd.detection.detector import create_detector, import_detector
from ginsd.detection.method import Method
from ginsd.detection.networks.backend import require_backend
from ginsd.detection.parameters import checked_parameters
from ginsd.detection.registry import METHODS, describe, find_method
from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.digests import code_digest, find_source
from ginsd.studies.detection.settings import DetectorEntry


def resolve_method(
    name: str,
    entries: Mapping[str, DetectorEntry],
    training: Mapping[str, Any],
    dataset: str,
    variants: tuple[str, ...] = (),
) -> Method:
    """The method with every configured value in its `changes`. `variants` are based on it.

    Later wins: the defaults, `training`, the base method's entry, what makes an ablation, and the
    method's own entry. So an ablation follows each edit to the method that it varies.
    """
    if name not in METHODS and name not in entries:
        raise unknown_name("method", name, [*METHODS, *entries])
    if name in variants:
        raise GinsdError(f"{name} is its own base")
    entry = entries.get(name, DetectorEntry())
    if name in METHODS and (entry.base or entry.import_path):
        raise GinsdError(f"{name} is built in: give your own method another name")
    if entry.base and entry.import_path:
        raise GinsdError(f"{name} has both `base` and `import`")

    if entry.base:
        base = resolve_method(entry.base, entries, training, dataset, (*variants, name))
        varies_gin_sd = base.kind in ("gin-sd", "ablation")
        method = replace(base, kind="ablation" if varies_gin_sd else "user", base=entry.base)
    elif entry.import_path:
        method = _users_method(entry.import_path, entry)
    elif name in METHODS:
        method = find_method(name)
    else:
        hint = unknown_name("method", name, METHODS)
        raise GinsdError(f"{hint}. A method of your own needs `base` or `import`.")
    if entry.times and not method.built_in:
        method = replace(method, declaration=replace(method.declaration, times=entry.times))
    inherited = training if method.is_network else {}
    if name in METHODS and method.base:
        inherited = resolve_method(method.base, entries, training, dataset).changes

    given = entry.parameters | entry.per_dataset.get(dataset, {})
    # A user's class need not declare its parameters; `check_can_run` tries those out.
    declared = {k: v for k, v in given.items() if method.built_in or k in method.parameters}
    own = given | checked_parameters(method.parameters, declared)
    label = entry.label or (method.label if name in METHODS else name)
    return replace(method, label=label, changes={**inherited, **method.changes, **own})


def check_can_run(name: str, method: Method) -> None:
    """Find out before any job that torch is missing, or that a user's class refuses its entry."""
    if method.is_network:
        require_backend(name)
    if not method.built_in:
        try:
            create_detector(method.import_path, method.defaults)
        except Exception as error:  # it is the user's code
            raise GinsdError(
                f"cannot make {method.import_path} from its parameters: {error}"
            ) from error


def _users_method(import_path: str, entry: DetectorEntry) -> Method:
    module = import_path.partition(":")[0]
    if not find_source(module):
        raise GinsdError(f"no module {module!r} is installed or in the working folder")
    code_digest(import_path)  # names the line of a syntax error
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        method = describe(import_detector(import_path))
    except GinsdError:
        raise
    except Exception as error:  # it is the user's code
        raise GinsdError(f"cannot import {module}: {type(error).__name__}: {error}") from error
    declaration = method.declaration
    if entry.prepares:
        declaration = replace(declaration, preparer=import_path, preparer_parameters=None)
    return replace(method, import_path=import_path, kind="user", declaration=declaration)
