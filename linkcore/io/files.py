"""Turns a file, folder or archive into named runs of bytes, without writing to disk."""

import bz2
import errno
import gzip
import hashlib
import io
import lzma
import mmap
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path, PurePosixPath

import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.source import Upload, name_of
from linkcore.records.digest import Unhashed

Bytes = bytes | bytearray | mmap.mmap

_PACKERS = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_PACKERS |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}
_PACKED = {".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz"}
_TABLES = {".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".parquet", ".pq", ".gpx", ".plt"}
_TABLES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".geojson", ""}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MAX_NESTING = 3
_MAP_FROM_BYTES = 64 * 2**20
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)


@dataclass(frozen=True)
class File:
    name: str
    """The path inside the folder or archive, with forward slashes."""
    data: Bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def stream(self) -> pa.BufferReader:
        return pa.BufferReader(pa.py_buffer(self.data))


@dataclass(frozen=True)
class Bundle:
    """The files of one source."""

    files: list[File]
    skipped: list[str]
    """Files of a folder or archive that are not tables."""
    is_folder: bool = False
    unhashed: Unhashed | None = None

    def digest(self) -> str | Unhashed:
        if self.unhashed:
            return self.unhashed
        if not self.is_folder:
            return hashlib.sha256(self.files[0].data).hexdigest()
        lines = (f"{hashlib.sha256(file.data).hexdigest()}  {file.name}\n" for file in self.files)
        return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


def open_source(source: str | PathLike[str] | Upload) -> Bundle:
    if isinstance(source, Upload):
        limits.check_bytes(source.name, len(source.data), limits.MAX_FILE_BYTES)
        return Bundle([File(source.name, source.data)], [])
    try:
        path = Path(source).expanduser()
        if path.is_dir():
            return _open_folder(path)
        limits.check_bytes(path.name, path.stat().st_size, limits.MAX_FILE_BYTES)
        unhashed, data = Unhashed.of(path), _contents(path)
        is_large = isinstance(data, mmap.mmap)
        return Bundle([File(name_of(source), data)], [], unhashed=unhashed if is_large else None)
    except (FileNotFoundError, ValueError, RuntimeError):
        raise InputError(f"{source} does not exist. Check the name and the folder.") from None
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from None
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror}.") from None


def _open_folder(folder: Path) -> Bundle:
    paths, skipped, size = {}, [], 0
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if _is_hidden(name) or not path.is_file():
            continue
        if _is_table(name):
            paths[name], size = path, size + path.stat().st_size
        else:
            skipped.append(name)
        limits.check_bytes(folder.name, size, limits.MAX_FILE_BYTES, "holds at least")
        limits.check_count(folder.name, len(paths), limits.MAX_FILES, "files or more")
    return Bundle([File(name, _contents(paths[name])) for name in sorted(paths)], skipped, True)


def _contents(path: Path) -> Bytes:
    with path.open("rb") as file:
        if path.stat().st_size < _MAP_FROM_BYTES:
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _is_hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX", "_SUCCESS", "_metadata")) for part in parts)


def _is_table(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _TABLES | _PACKED


@contextmanager
def blaming_damage(name: str, kind: str, *errors: type[BaseException]) -> Iterator[None]:
    """Report a parser's complaint as a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except errors:
        raise InputError(
            f"{name} cannot be read as {kind}: it is damaged, cut short or protected by a "
            "password. Export or download it again."
        ) from None


def unpack(bundle: Bundle, name: str) -> Bundle:
    """The same source with every archive replaced by the files inside it."""
    unpacker = _Unpacker(name, sum(len(file.data) for file in bundle.files), list(bundle.skipped))
    files = [inner for file in bundle.files for inner in unpacker.open(file, 0)]
    return Bundle(files, unpacker.skipped)


@dataclass
class _Unpacker:
    name: str
    packed: int
    skipped: list[str]
    unpacked: int = 0

    def open(self, file: File, depth: int) -> list[File]:
        with blaming_damage(file.name, "an archive", *_DAMAGE, RuntimeError, ValueError):
            inside = self._inside(file)
        if inside is None:
            return [file]
        if depth >= _MAX_NESTING:
            raise InputError(f"{self.name} has archives inside archives. Unpack it first.")
        return [found for inner in inside for found in self.open(inner, depth + 1)]

    def _inside(self, file: File) -> list[File] | None:
        stem = file.name.removesuffix(PurePosixPath(file.name).suffix)
        stem = stem if file.suffix in _PACKED else file.name
        for magic, opener in _PACKERS.items():
            if file.data[: len(magic)] == magic:
                return [File(stem, self._inflate(opener, file))]
        if file.data[:4] in (b"PK\x03\x04", b"PK\x05\x06"):
            archive = zipfile.ZipFile(file.stream())
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            if _WORKBOOK_PARTS & set(sizes):
                return None
            return [File(f"{stem}/{name}", archive.read(name)) for name in self._admit(sizes)]
        if file.data[257:262] == b"ustar":
            with tarfile.open(fileobj=file.stream()) as tar:
                names = self._admit({entry.name: entry.size for entry in tar if entry.isfile()})
                streams = {name: tar.extractfile(name) or io.BytesIO() for name in names}
                return [File(f"{stem}/{name}", streams[name].read()) for name in names]
        return None

    def _admit(self, sizes: dict[str, int]) -> list[str]:
        limits.check_count(self.name, len(sizes), limits.MAX_FILES, "files")
        names = sorted(name for name in sizes if not name.endswith("/") and not _is_hidden(name))
        tables = [name for name in names if _is_table(name) or len(names) == 1]
        self.skipped += sorted(set(names) - set(tables))
        self.unpacked += sum(sizes[name] for name in tables)
        limits.check_unpacked(self.name, self.unpacked, self.packed)
        return tables

    def _inflate(self, opener: object, file: File) -> bytearray:
        data, packed = bytearray(), file.stream()
        with opener(packed) as stream:  # type: ignore[operator]
            while piece := stream.read(2**24):
                data += piece
                limits.check_unpacked(self.name, len(data), packed.tell())
                # The format does not state its size, but the start shows how well it is packed.
                share = packed.tell() / len(file.data) if len(data) > limits.ANY_RATIO_BYTES else 1
                limits.check_unpacked(
                    self.name, self.unpacked + int(len(data) / share), self.packed
                )
        self.unpacked += len(data)
        return data
