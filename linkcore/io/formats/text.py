"""Turns bytes into text."""

from collections.abc import Sequence

from charset_normalizer import CharsetMatch, from_bytes

NARROW = ("utf_8", "cp1252", "latin_1")
_USUAL = (*NARROW, "utf_16", "utf_16_le", "utf_16_be", "utf_32")


def decode(data: bytes, encoding: str | None, among: Sequence[str] = _USUAL) -> str:
    """`encoding` is the character set that the user named, if any."""
    if encoding:
        return data.decode(encoding, "backslashreplace").removeprefix("\ufeff")
    return str(max(from_bytes(data, cp_isolation=list(among), threshold=float("inf")), key=_merit))


def _merit(match: CharsetMatch) -> tuple[bool, bool]:
    """Ids are not prose, so the library's sense of what reads well only settles ties."""
    return match.encoding == "utf_8" and match.multi_byte_usage > 0, match.encoding != "latin_1"
