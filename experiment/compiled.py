"""How sparlab compiles its kernels with Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import float64, njit
from numba.extending import intrinsic

# A view of one element of a structured array. Its fields are declared with `record`.
Record: TypeAlias = Any

Function = TypeVar("Function", bound=Callable[..., Any])


def record(**fields: Any) -> np.dtype[Any]:
    # np.record keeps dotted fields working under NUMBA_DISABLE_JIT=1, for debugging.
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def new_record(layout: np.dtype[Any]) -> Record:
    return np.zeros(1, layout)[0]


def boxed(single: Record) -> np.ndarray:
    """The array of one behind a `new_record`. A kernel takes it from Python twenty times faster than the record."""
    array: np.ndarray = single.base
    return array


def _digest_of_kernel_sources() -> str:
    here = Path(__file__)
    patterns = (here.name, "keys.py", "fight/*.py", "opponents/*.py", "opponents/spar/*.py")
    sources = [path for pattern in patterns for path in here.parent.glob(pattern)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:10]


_SOURCE_DIGEST = _digest_of_kernel_sources()


def inlined(function: Function) -> Function:
    """A small kernel that is compiled into its callers."""
    return cast(Function, njit(forceinline=True, error_model="numpy")(function))


def kernel(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk and lets other threads run."""
    # Numba notices edits only to a cached function's own file, so after an edit to the rules
    # the search would go on using the old ones. It names cache files after __qualname__.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def _call_compiled(_: Any, address: Any, argument: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        function_type = ir.FunctionType(ir.DoubleType(), [values[1].type])
        return builder.call(builder.inttoptr(values[0], function_type.as_pointer()), [values[1]])

    return float64(address, argument), generate


# In a kernel, call the `cfunc` at an address, from a record to a float.
# Passed as a function, each new one would make Numba compile that kernel again.
call_compiled = intrinsic(_call_compiled)
