"""How a rule's script carries out its job."""

import gc
import json
import logging
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ginsd.errors import GinsdError
from ginsd.pipeline.fork_server import call_in_fork

# glibc would hand every large tensor back to the kernel, and fault it in again at the next step.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(2**27), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


def run(function: Callable[..., None], job: Any, *, forked: bool = False, **more: Any) -> None:
    """Call `function` with the named inputs, outputs and params of `job`, a script's `snakemake`.

    What it prints or logs goes to the job's log; the cause of a failure, to stderr as well.
    A `forked` job may run in the `fork_server`, whose libraries are set to one thread.
    """
    files = dict(job.input.items()) | dict(job.output.items())
    paths = {key: str(f) if isinstance(f, str) else list(map(str, f)) for key, f in files.items()}
    # Users keep detectors in the working folder, and our scripts must not pass for their modules.
    sys.path[:] = [*(p for p in sys.path if not p.endswith(job.scriptdir)), str(Path.cwd())]
    call = partial(_logged, function, paths | more, dict(job.params.items()), Path(job.log[0]))
    if failure := call_in_fork(call) if forked and job.threads == 1 else call():
        sys.exit(f"{failure}\n(log: {job.log[0]})")
    gc.freeze()  # or Python scans all objects once more as it exits


def _logged(
    function: Callable[..., None], arguments: dict[str, Any], params: dict[str, Any], log: Path
) -> str | None:
    """Returns the cause of a failure."""
    # Imports make objects by the hundred thousand, which the collector would scan again and again.
    gc.set_threshold(1_000_000)
    try:
        with (
            log.open("w", encoding="utf-8", buffering=1) as stream,
            redirect_stdout(stream),
            redirect_stderr(stream),
        ):
            print(json.dumps(params, sort_keys=True))
            del params["code"]  # it is there only to make Snakemake notice an edit
            logging.getLogger("ginsd").addHandler(logging.StreamHandler(stream))
            logging.getLogger("ginsd").setLevel(logging.DEBUG)
            function(**arguments, **params)
    except Exception as error:
        expected = isinstance(error, GinsdError | OSError)
        cause = f"error: {error}" if expected else f"error: {type(error).__name__}: {error}"
        with suppress(OSError), log.open("a", encoding="utf-8") as stream:  # the disk may be full
            print(cause if expected else traceback.format_exc(), file=stream)
        return cause
    return None
