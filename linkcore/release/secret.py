"""The randomness of a release. Whoever holds the secret can undo the noise, so it is never kept.

Draws come from SHAKE-256 rather than from a statistical generator, whose state could be worked
out from the published pseudonyms or from a few known positions.
"""

import hashlib
import secrets

import numpy as np

from linkcore.core.arrays import Floats, Ints, Texts


class Seeded(bytes):
    """Stands in for a secret in the draws that a verdict is measured on. Anyone can repeat them."""


def new_secret() -> bytes:
    """256 bits from the operating system. No seed has any say in them."""
    return secrets.token_bytes(32)


def derive(secret: bytes, purpose: str) -> bytes:
    """A secret of its own for one purpose, which tells nothing about those for others."""
    return type(secret)(
        hashlib.sha3_256(hashlib.sha3_256(secret).digest() + purpose.encode()).digest()
    )


def uniform(secret: bytes, count: int) -> Floats:
    """Numbers strictly between 0 and 1."""
    words = np.frombuffer(hashlib.shake_256(secret).digest(8 * count), "<u8")
    return ((words >> 12) + 0.5) / 2**52


def pseudonyms(secret: bytes, count: int) -> tuple[Texts, Ints]:
    """Random names of 80 bits in sorted order, and a random position among them for each owner.

    The leading letter keeps them text in a spreadsheet.
    """
    digits = np.frombuffer(hashlib.shake_256(secret).hexdigest(10 * count).encode(), "S20")
    order = np.argsort(digits)
    position = np.empty(count, np.int32)
    position[order] = np.arange(count)
    return np.char.add("p", digits[order].astype(str)).astype(object), position


def seeded_secret(seed: int, draw: int) -> Seeded:
    return Seeded(f"assessment {seed} {draw}".encode())
