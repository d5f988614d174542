"""How the sampler's inner functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable)

# Infinity stands for "never", so the flags that assume it away are left out.
FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Function) -> Function:
    """For functions that allocate nothing, and so need not count references to their arrays."""
    options: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
    return cast(Function, njit(fastmath=FAST_MATH, error_model="numpy", **options)(function))
