"""Names for the array types, and the decorator for loops that numba compiles."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from linkcore.core.machine_code import compile_cached

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Sparse = tuple[Ints, Ints, Floats]
"""A sparse matrix for compiled code: where each row starts, the columns and the values."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first call, keep the machine code on disk, and release the GIL while running."""
    return cast(_Function, compile_cached(function, nogil=True, error_model="numpy"))


def compiled_in_place(function: _Function) -> _Function:
    """Like `compiled`, but without reference counting, so the function cannot allocate arrays.

    It may add floats in any order, and must never be given a NaN.
    """
    options = {"fastmath": {"reassoc", "nsz", "nnan"}, "_nrt": False}
    return cast(_Function, compile_cached(function, nogil=True, error_model="numpy", **options))


def inlined(function: _Function) -> _Function:
    """Inline a helper into compiled loops, to avoid counting references to its arrays."""
    import numba

    return cast(_Function, numba.njit(inline="always", error_model="numpy")(function))


def sparse_parts(matrix: "csr_array") -> Sparse:
    """The matrix as arrays of fixed types, so that one compiled version serves every matrix."""
    kinds = (matrix.indptr, np.int64), (matrix.indices, np.uint32), (matrix.data, np.float32)
    starts, columns, values = (part.astype(kind, copy=False) for part, kind in kinds)
    return cast(Sparse, (starts, columns, values))


def grouping(group: Ints, groups: int | None = None) -> "csr_array":
    """A matrix G with a 1 at (i, group[i]), so that `matrix @ G` sums columns by group."""
    from scipy.sparse import csr_array

    shape = len(group), groups or int(group.max()) + 1
    return csr_array((np.ones(len(group)), group, np.arange(len(group) + 1)), shape)


def entries_per_column(matrix: "csr_array") -> Ints:
    """How many rows have a stored entry in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def pairs_in(pairs: tuple[Ints, Ints], others: tuple[Ints, Ints]) -> Flags:
    """Whether each pair of codes is among the others.

    >>> pairs_in((np.array([0, 1]), np.array([5, 5])), (np.array([1]), np.array([5]))).tolist()
    [False, True]
    """
    width = np.int64(max(pairs[1].max(initial=0), others[1].max(initial=0))) + 1
    return np.isin(pairs[0] * width + pairs[1], others[0] * width + others[1])
