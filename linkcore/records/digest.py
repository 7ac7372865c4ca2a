"""The SHA-256 that ties a report to the file that was assessed."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Unhashed:
    """A large file, to be hashed if a report asks.

    One core must do all the hashing, so it would hold up the reading, which the cores share.
    """

    path: Path
    stamp: tuple[int, ...]
    """What writing to the file, or replacing it, would change."""

    @classmethod
    def of(cls, path: Path) -> "Unhashed":
        status = path.stat()
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return cls(path.absolute(), stamp)

    def sha256(self) -> str | None:
        """None if the file is no longer the one that was read."""
        with suppress(OSError), self.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            if self.of(self.path) == self:
                return digest
        return None
