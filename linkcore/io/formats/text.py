"""Turns bytes into text."""

from collections.abc import Sequence

from charset_normalizer import from_bytes

NARROW = ("ascii", "utf_8", "cp1252", "latin_1")
USUAL = (*NARROW, "utf_16", "utf_16_le", "utf_16_be", "utf_32")


def decode(data: bytes, encoding: str | None, among: Sequence[str] = USUAL) -> tuple[str, str]:
    """The text and its character set, which is `encoding` if the user has named one."""
    if encoding:
        return data.decode(encoding, "backslashreplace").removeprefix("\ufeff"), encoding
    match = from_bytes(data, cp_isolation=list(among), threshold=float("inf")).best()
    return str(match), match.encoding if match else ""
