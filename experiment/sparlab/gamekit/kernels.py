"""How sparlab compiles its kernels with Numba."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import float64, njit
from numba.extending import intrinsic

GAMES_FOLDER = Path(__file__).parents[1] / "games"
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _digest_of(folder: Path) -> str:
    """Of all that a kernel in this folder's files may have been compiled from."""
    sources = [*sorted(folder.rglob("*.py")), Path(__file__), Path(__file__).with_name("keys.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:10]


def inlined(function: Function) -> Function:
    """A small kernel that is compiled into its callers."""
    return cast(Function, njit(forceinline=True, error_model="numpy")(function))


def kernel(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk and lets other threads run."""
    # Numba notices edits only to a cached function's own file, so after an edit to the rules
    # the search would go on using the old ones. It names cache files after __qualname__.
    file = Path(function.__code__.co_filename)
    room = next((folder for folder in file.parents if folder.parent == GAMES_FOLDER), file.parent)
    function.__qualname__ += f"_{_digest_of(room)}"
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def _call_compiled(_: Any, address: Any, argument: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        function_type = ir.FunctionType(ir.DoubleType(), [values[1].type])
        return builder.call(builder.inttoptr(values[0], function_type.as_pointer()), [values[1]])

    return float64(address, argument), generate


# In a kernel, call the `cfunc` at an address, from a record to a float.
# Passed as a function, each new one would make Numba compile that kernel again.
call_compiled = intrinsic(_call_compiled)
