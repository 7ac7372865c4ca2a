"""The release as a file: the draw that was measured, and nothing else."""

from collections.abc import Iterable

from linkcore.errors import SettingsError
from linkcore.records.write import FilePath, csv_bytes, write_atomically
from linkcore.risk.released import Released


def release_csv(released: Released) -> bytes:
    """The columns `user`, `time`, and either `lat` and `lon` or `place`."""
    if released.records.user_ids is released.original.user_ids:
        raise SettingsError("These records still carry their original ids. Protect them first.")
    if not len(released.records):
        raise SettingsError("The protections leave no records, so there is nothing to export.")
    return csv_bytes(released.records.to_frame())


def write_release(
    released: Released, path: FilePath, inputs: Iterable[FilePath | None] = ()
) -> None:
    """Write the file whole or not at all, and never over one of `inputs`."""
    write_atomically(path, release_csv(released), inputs)
