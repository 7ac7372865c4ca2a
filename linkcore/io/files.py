"""Turns a file, folder or archive into the named files that it holds, without writing to disk."""

import bz2
import gzip
import hashlib
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.problems import LimitError
from linkcore.io.source import Upload, name_of

_PACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_PACKERS |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}
_PACKED = {".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz", ".kmz"}
_TABLES = {".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".parquet", ".pq", ".plt", ".rec", ""}
_TABLES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".geojsonl"}
_TABLES |= {".geojson", ".gpkg", ".gpx", ".kml", ".tcx", ".shp"}
_HIDDEN = (".", "~$", "__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", "_delta_log")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MAX_NESTING = 3
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)


@dataclass(frozen=True)
class File:
    name: str
    """The path inside the folder or archive, with forward slashes."""
    content: bytes | Path = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> io.BufferedReader | io.BytesIO:
        return (
            self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)
        )

    def read(self, start: int = 0, size: int = -1) -> bytes:
        with self.open() as stream:
            stream.seek(start)
            return stream.read(size)

    def sha256(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


class Bundle:
    """The files of one source: as given in `packed`, and without any archives in `files`."""

    def __init__(self, source: str | PathLike[str] | Upload) -> None:
        self.name = name_of(source)
        self.skipped: list[str] = []
        """Files of a folder or archive that are not tables."""
        self._is_folder, self._unpacked_bytes = False, 0
        self.packed = (
            [File(self.name, source.data)] if isinstance(source, Upload) else self._list(source)
        )
        self._packed_bytes = sum(file.size for file in self.packed)
        limits.check_bytes(self.name, self._packed_bytes, limits.MAX_FILE_BYTES)
        self.files = [inner for file in self.packed for inner in self._unpack(file, 0)]

    def sha256(self) -> str:
        if not self._is_folder:
            return self.packed[0].sha256()
        lines = (f"{file.sha256()}  {file.name}\n" for file in self.packed)
        return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()

    def _list(self, source: str | PathLike[str]) -> list[File]:
        try:
            if not (path := Path(source).expanduser()).is_dir():
                return [File(self.name, path if path.is_file() else path.read_bytes())]
        except (FileNotFoundError, ValueError, RuntimeError):
            raise InputError(f"{source} does not exist. Check the name and the folder.") from None
        self._is_folder = True
        names = [inner.relative_to(path).as_posix() for inner in path.rglob("*") if inner.is_file()]
        return [File(name, path / name) for name in self._tables(names)]

    def _tables(self, names: list[str]) -> list[str]:
        limits.check_count(self.name, len(names), limits.MAX_FILES, "files")
        names = sorted(n for n in names if not any(p.startswith(_HIDDEN) for p in Path(n).parts))
        tables = [n for n in names if Path(n).suffix.lower() in _TABLES | _PACKED] or names
        self.skipped += sorted(set(names) - set(tables))
        return tables

    def _unpack(self, file: File, depth: int) -> list[File]:
        head = file.read(0, 262)
        with blaming_damage(file.name, "an archive", *_DAMAGE, RuntimeError, ValueError):
            inside = self._inside(file, head)
        if inside is None:
            return [file]
        if depth >= _MAX_NESTING:
            raise InputError(f"{self.name} has archives inside archives. Unpack it first.")
        return [found for inner in inside for found in self._unpack(inner, depth + 1)]

    def _inside(self, file: File, head: bytes) -> list[File] | None:
        stem = file.name.rpartition(".")[0] if file.suffix in _PACKED else file.name
        with file.open() as stream:
            for opener in (opener for magic, opener in _PACKERS.items() if head.startswith(magic)):
                return [File(stem, self._inflate(opener(stream), stream.tell, file.size))]
            if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                archive = zipfile.ZipFile(stream)
                sizes = {e.filename: e.file_size for e in archive.infolist() if not e.is_dir()}
                if not _WORKBOOK_PARTS & set(sizes):
                    return self._extract(stem, sizes, archive.open)
            elif head[257:] == b"ustar":
                with tarfile.open(fileobj=stream) as tar:
                    sizes = {entry.name: entry.size for entry in tar if entry.isfile()}
                    return self._extract(stem, sizes, tar.extractfile)
        return None

    def _extract(self, stem: str, sizes: dict[str, int], opener: Callable[..., Any]) -> list[File]:
        tables = self._tables(list(sizes))
        self._unpacked_bytes += sum(sizes[name] for name in tables)
        limits.check_unpacked(self.name, self._unpacked_bytes, self._packed_bytes)
        return [File(f"{stem}/{name}", opener(name).read()) for name in tables]

    def _inflate(self, stream: io.BufferedIOBase, consumed: Callable[[], int], size: int) -> bytes:
        data = io.BytesIO()
        while data.write(stream.read(2**24)):
            limits.check_unpacked(self.name, data.tell(), consumed())
            # The format does not state its size, but the start shows how well it is packed.
            share = consumed() / size if data.tell() > limits.ANY_RATIO_BYTES else 1
            expected = self._unpacked_bytes + int(data.tell() / share)
            limits.check_unpacked(self.name, expected, self._packed_bytes)
        self._unpacked_bytes += data.tell()
        return data.getvalue()


@contextmanager
def blaming_damage(name: str, kind: str, *errors: type[BaseException]) -> Iterator[None]:
    """Report a parser's complaint as a damaged file."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except errors:
        raise InputError(
            f"{name} cannot be read as {kind}: it is damaged, cut short or protected by a "
            "password. Export or download it again."
        ) from None


@contextmanager
def naming_failures(name: str) -> Iterator[None]:
    """Report in plain words what the computer could not do."""
    try:
        yield
    except MemoryError:
        raise LimitError(
            f"{name} does not fit in this computer's free memory. Close other programs, or "
            "export a shorter period."
        ) from None
    except OSError as error:
        raise InputError(f"{error.filename or name} cannot be read: {error.strerror}.") from None
