"""Caches numba's machine code on disk, and compiles again when any source it uses changes."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(r"^from (linkcore[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def compile_cached(function: Callable[..., Any], **options: Any) -> Any:
    """Compile with numba, and cache the result on disk if a folder can be written.

    numba compiles in functions and constants from other files, but notices changes only to the
    function's own file. It names the cache after the function, so a digest of the imported files is
    added to that name.
    """
    import numba

    function.__qualname__ += f"_{_digest(function.__module__)}"
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's can be written
        return numba.njit(**options)(function)


@cache
def _digest(module: str) -> str:
    """A hash of a module's source, and of all Linkcore modules that it imports, even indirectly."""
    found = {module}
    while more := {other for name in found for other in _imported_by(name)} - found:
        found |= more
    return hashlib.sha256(b"".join(map(_source, sorted(found)))).hexdigest()[:8]


@cache
def _imported_by(module: str) -> set[str]:
    return {
        name
        for parent, members in _IMPORT.findall(_source(module).decode())
        for name in (parent, *(f"{parent}.{member}" for member in re.findall(r"\w+", members)))
    }


@cache
def _source(module: str) -> bytes:
    """A module's source; empty if there is no such module."""
    path = _ROOT.joinpath(*module.split("."))
    files = path.with_suffix(".py"), path / "__init__.py"
    return b"".join(file.read_bytes() for file in files if file.is_file())
