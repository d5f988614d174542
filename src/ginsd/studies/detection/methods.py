"""From a method's name and the config to the class and parameters that run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ginsd.detection.registry import METHODS, Method, checked_parameters, find_method
from ginsd.errors import GinsdError, unknown_name
from ginsd.pipeline.digests import code_digest, find_source
from ginsd.studies.detection.settings import DetectorEntry


def resolve_method(
    name: str, entries: Mapping[str, DetectorEntry], training: Mapping[str, Any], dataset: str
) -> Method:
    """The method with every configured value in its `changes`.

    Later wins: the defaults, `training`, the base method's entry, what makes an ablation, and the
    method's own entry. So an ablation follows each edit to the method that it varies.
    """
    if name not in METHODS and name not in entries:
        raise unknown_name("method", name, [*METHODS, *entries])
    entry = entries.get(name, DetectorEntry())
    if name in METHODS and (entry.base or entry.import_path):
        raise GinsdError(f"{name} is built in: give your own method another name")
    given = entry.parameters | entry.per_dataset.get(dataset, {})
    if entry.import_path:
        return _users_method(name, entry, entry.import_path, given)
    if name in METHODS:
        method = METHODS[name]
    elif entry.base:
        method = replace(find_method(entry.base), label=name, base=entry.base, changes={})
        method = replace(method, kind="ablation" if method.preparer else "user")
    else:
        hint = unknown_name("method", name, METHODS)
        raise GinsdError(f"{hint}. A method of your own needs `base` or `import`.")
    shared = training if method.is_network else {}
    inherited = (
        resolve_method(method.base, entries, training, dataset).changes if method.base else shared
    )
    own = checked_parameters(method.parameters, given)
    changes = {**inherited, **method.changes, **own}
    times = method.times
    if "use_times" in method.parameters:
        times = "uses" if changes.get("use_times", True) else "ignores"
    return replace(method, label=entry.label or method.label, changes=changes, times=times)


def _users_method(
    name: str, entry: DetectorEntry, import_path: str, given: dict[str, Any]
) -> Method:
    module = import_path.partition(":")[0]
    if entry.base:
        raise GinsdError(f"{name} has both `base` and `import`")
    if not find_source(module):
        raise GinsdError(f"no module {module!r} is installed or in the working folder")
    code_digest(import_path)  # finds a syntax error now, before any job
    return Method(
        import_path,
        entry.label or name,
        "user",
        learns=True,  # it may, and finding out would mean importing it
        times=entry.times,
        preparer=import_path if entry.prepares else None,
        preparer_parameters=tuple(given),
        changes=given,
    )
