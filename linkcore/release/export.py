"""The release as a file: the draw that was measured, and nothing else."""

from linkcore.core.errors import SettingsError
from linkcore.io.write import csv_bytes
from linkcore.release.released import Released


def release_csv(released: Released) -> bytes:
    """The columns `user`, `time`, and either `lat` and `lon` or `place`."""
    if released.records.user_ids is released.original.user_ids:
        raise SettingsError("These records still carry their original ids. Protect them first.")
    if not len(released.records):
        raise SettingsError("The protections leave no records, so there is nothing to export.")
    return csv_bytes(released.records.to_frame())
