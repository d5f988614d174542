"""How a rule's script carries out its job."""

import gc
import json
import logging
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from ginsd.errors import GinsdError

# glibc would hand every large tensor back to the kernel, and fault it in again at the next step.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(2**27), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


def run(function: Callable[..., None], job: Any, **more: Any) -> None:
    """Call `function` with the named inputs, outputs and params of `job`, a script's `snakemake`.

    What it prints or logs goes to the job's log; the cause of a failure, to stderr as well.
    """
    files = dict(job.input.items()) | dict(job.output.items())
    paths = {key: str(f) if isinstance(f, str) else list(map(str, f)) for key, f in files.items()}
    params, log = dict(job.params.items()), Path(job.log[0])
    # Users keep detectors in the working folder, and our scripts must not pass for their modules.
    sys.path[:] = [*(p for p in sys.path if not p.endswith(job.scriptdir)), str(Path.cwd())]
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
            function(**paths, **params, **more)
    except Exception as error:
        expected = isinstance(error, GinsdError | OSError)
        cause = f"error: {error}" if expected else f"error: {type(error).__name__}: {error}"
        with suppress(OSError), log.open("a", encoding="utf-8") as stream:  # the disk may be full
            print(cause if expected else traceback.format_exc(), file=stream)
        sys.exit(f"{cause}\n(log: {log})")
    gc.freeze()  # or Python scans them all once more as it exits
