"""The release as a file: the published table, and nothing else."""

from linkcore.core.errors import SettingsError
from linkcore.io.outputs import FilePath
from linkcore.io.write import table_bytes
from linkcore.release.publication import Publication


def export_bytes(publication: Publication, path: FilePath = "release.csv") -> bytes:
    """In the format that the name asks for."""
    if not len(publication):
        raise SettingsError("The protections leave no records, so there is nothing to export.")
    return table_bytes(publication.to_frame(), path)
