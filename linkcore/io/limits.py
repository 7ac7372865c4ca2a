"""The largest inputs that are read. Each is checked before the memory it guards is spent."""

from linkcore.core.cost import check_memory
from linkcore.io.problems import LimitError

MAX_FILE_BYTES = 20 * 10**9
MAX_UNPACKED_BYTES = 20 * 10**9
MAX_DOCUMENT_BYTES = 10**9
"""Unpacked, for workbooks, GPX and JSON, whose parsers hold many times their size in memory."""
MAX_PACKING_RATIO = 200
"""Location tables pack 3 to 30 times. The ratio is only checked past `ANY_RATIO_BYTES`."""
ANY_RATIO_BYTES = 256 * 10**6
MAX_SHEET_CELLS = 50_000_000
MAX_FILES = 1_000_000
MAX_COLUMNS = 5_000
MAX_RECORDS = 250_000_000
MAX_PEOPLE = 10_000_000
_DOCUMENT_GROWTH = 10


def check_bytes(name: str, size: int, limit: int, verb: str = "holds") -> None:
    if size > limit:
        raise LimitError(
            f"{name} {verb} {size / 1e9:,.1f} GB, and the limit is {limit / 1e9:g} GB. "
            "Keep only the id, time and location columns, or save it as Parquet."
        )


def check_unpacked(name: str, size: int, packed: int) -> None:
    check_bytes(name, size, MAX_UNPACKED_BYTES, "unpacks to about")
    if size > max(ANY_RATIO_BYTES, MAX_PACKING_RATIO * packed):
        raise LimitError(
            f"{name} unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself and open the result."
        )
    if size > ANY_RATIO_BYTES:
        check_memory(size, f"Unpacking {name}")


def check_document(name: str, size: int, verb: str = "holds") -> None:
    check_bytes(name, size, MAX_DOCUMENT_BYTES, verb)
    check_memory(size * _DOCUMENT_GROWTH, f"Reading {name}")


def check_count(name: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(
            f"{name} holds {count:,} {what}, and the limit is {limit:,}. Export a smaller part."
        )
