"""How a rule names its work, and how a job carries it out."""

import json
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from ginsd.errors import GinsdError
from ginsd.pipeline.digests import code_digest


def call(function: str, settings: Mapping[str, Any] | None = None, code: Sequence[str] = ()) -> str:
    """A rule's one param. The job reruns when, and only when, this text or an input changes.

    `function` is `module:name` under ginsd. It gets the settings, and the rule's named
    inputs and outputs, as keyword arguments. `code` names modules that it imports only at run time.
    """
    path = f"ginsd.{function}"
    described = {"function": path, "settings": settings or {}, "code": code_digest(path, *code)}
    return json.dumps(described, sort_keys=True)


def run(described: str, files: Mapping[str, Any], log: str, data_dir: str) -> None:
    """Carry out a `call`. Its output goes to the log; the cause of a failure, to stderr as well.

    `data_dir` goes to functions that take it. It is no part of the call, because what is read from
    there has a known checksum: moving the folder changes no result.
    """
    job = json.loads(described)
    module, _, name = job["function"].partition(":")
    paths = {key: str(f) if isinstance(f, str) else list(map(str, f)) for key, f in files.items()}
    sys.path.append(str(Path.cwd()))  # where users keep detectors of their own
    try:
        with (
            Path(log).open("w", encoding="utf-8", buffering=1) as stream,
            redirect_stdout(stream),
            redirect_stderr(stream),
        ):
            print(described)
            function = getattr(import_module(module), name)
            if "data_dir" in signature(function).parameters:
                paths["data_dir"] = data_dir
            function(**paths, **job["settings"])
    except Exception as error:
        expected = isinstance(error, GinsdError | OSError)
        cause = f"error: {error}" if expected else f"error: {type(error).__name__}: {error}"
        with (
            suppress(OSError),
            Path(log).open("a", encoding="utf-8") as stream,
        ):  # the disk may be full
            print(cause if expected else traceback.format_exc(), file=stream)
        sys.exit(f"{cause}\n(log: {log})")
