"""Writes files together or not at all, readable only by their owner, and never over an input."""

import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from linkcore.core.errors import InputError
from linkcore.io.source import to_path

FilePath = str | os.PathLike[str]

_ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_NEVER_READ = (".html", ".toml")


def check_outputs(outputs: Iterable[FilePath], inputs: Iterable[FilePath | None]) -> None:
    """A table written into an input folder would be read as part of it the next time."""
    sources = [to_path(source).resolve() for source in inputs if source]
    seen = set()
    for path in outputs:
        target = to_path(path).resolve()
        if target.is_dir():
            raise InputError(f"{str(path)!r} is a folder. Give the name of a file to write.")
        if target in seen and not is_stream(Path(path)):
            raise InputError(f"{path} is named twice. The outputs each need a name of their own.")
        seen.add(target)
        for source in filter(Path.exists, sources):
            if target.exists() and source.samefile(target):
                raise InputError(f"{path} is one of the input files. Choose another name.")
            if source in target.parents and target.suffix.lower() not in _NEVER_READ:
                raise InputError(
                    f"{path} is in the folder of input files, and would be read with them the "
                    "next time. Write it somewhere else."
                )


def write_files(files: Mapping[FilePath, bytes], inputs: Iterable[FilePath | None] = ()) -> None:
    """Pipes, devices and the program's own standard output are added to, not replaced."""
    targets = {to_path(path): data for path, data in files.items()}
    with _naming(next(iter(files), "")):
        check_outputs(files, inputs)
        streams = [path for path in targets if is_stream(path)]
    with _signals_held() as signals, ExitStack() as drafts:
        ready = {
            path: _draft(path, data, drafts)
            for path, data in targets.items()
            if path not in streams
        }
        if not signals:
            _replace_all(ready, drafts)
    for path in streams:
        with _naming(path):
            _append(path, targets[path])


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def _signals_held() -> Iterator[list[int]]:
    """A signal that would end the program takes effect after the block, which can then tidy up."""
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    held = [
        s for s in _ENDING_SIGNALS if is_main and signal.getsignal(s) not in (None, signal.SIG_IGN)
    ]
    handlers = {s: signal.signal(s, lambda number, frame: received.append(number)) for s in held}
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
            raise InputError("The program was told to stop while it was writing its files.")


def _draft(path: Path, data: bytes, drafts: ExitStack) -> Path:
    with _naming(path):
        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=folder, prefix=".", suffix=".part")
        drafts.callback(Path(name).unlink, missing_ok=True)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
    return Path(name)


def _replace_all(ready: Mapping[Path, Path], drafts: ExitStack) -> None:
    """Old files are set aside, and put back if a later one cannot be replaced."""
    with ExitStack() as undo:
        for number, (path, draft) in enumerate(ready.items(), 1):
            target = path.resolve()
            with _naming(path):
                if target.exists() and number < len(ready):
                    undo.callback(target.replace(_draft(path, b"", drafts)).replace, target)
                is_new = not target.exists()
                draft.replace(target)
                if is_new:
                    undo.callback(target.unlink)
        undo.pop_all()


def _own_stream(path: Path) -> int | None:
    """The descriptor of standard output or error, if that is where the path leads."""
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def is_stream(path: Path) -> bool:
    is_special = not path.is_file() or path.absolute().parent.name == "fd"
    return path.exists() and (is_special or _own_stream(path) is not None)


def _append(path: Path, data: bytes) -> None:
    sys.stdout.flush()
    descriptor = _own_stream(path)
    with path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
        stream.write(data)
