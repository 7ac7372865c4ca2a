"""The release as a file: the draw that was measured, and nothing else."""

from hashlib import sha256

from linkcore.errors import SettingsError
from linkcore.records.write import FilePath, csv_bytes, write_atomically
from linkcore.release.review import Review
from linkcore.risk.released import Released


def release_csv(released: Released) -> bytes:
    """The columns `user`, `time`, and either `lat` and `lon` or `place`."""
    if released.records.user_ids is released.original.user_ids:
        raise SettingsError("These records still carry their original ids. Protect them first.")
    if not len(released.records):
        raise SettingsError("The protections leave no records, so there is nothing to export.")
    return csv_bytes(released.records.to_frame())


def write_release(review: Review, path: FilePath, *, even_if_failed: bool = False) -> str:
    """Write the release whole or not at all, and never over its records. Returns its SHA-256."""
    if not (review.has_passed or even_if_failed):
        raise SettingsError(
            f"The release has not passed ({review.verdict}), so it was not written. "
            "Protect it further, or pass even_if_failed=True."
        )
    data = release_csv(review.released)
    write_atomically(path, data, review.study.paths)
    return sha256(data).hexdigest()
