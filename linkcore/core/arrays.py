"""Names for the array types, and the decorator for loops that numba compiles."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first call, keep the machine code on disk, and release the GIL while running."""
    import numba

    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def compiled_in_place(function: _Function) -> _Function:
    """Like `compiled`, for a hot loop that allocates nothing and so need count no references.

    It may add floats in any order, and must never meet a NaN.
    """
    import numba

    decorate = numba.njit(  # type: ignore[call-overload]  # numba's stubs omit _nrt
        cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz", "nnan"}, _nrt=False
    )
    return cast(_Function, decorate(function))


def inlined(function: _Function) -> _Function:
    """For a step of a compiled inner loop that takes arrays: calls would count references."""
    import numba

    return cast(_Function, numba.njit(inline="always", error_model="numpy")(function))
