"""Runs the heaviest block functions on a Dask cluster, if one is named, and otherwise here."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from linkcore.core.errors import SettingsError
from linkcore.core.parallel import map_blocks, report_progress

_Shared = TypeVar("_Shared")
_Block = TypeVar("_Block")
_Result = TypeVar("_Result")

_PATIENCE_S = 15
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Score pairs on the Dask scheduler at this address; with None, on this machine.

    The scheduler and its workers need this version of Linkcore. They are sent personal data.
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise SettingsError("A scheduler needs Dask. Install Linkcore's `cluster` extra.") from None
    try:
        client = Client(scheduler, timeout=_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SettingsError(f"No Dask scheduler answers at {scheduler}.") from error
    token = _client.set(client)
    try:
        _check_installed(client)
        yield
    finally:
        _client.reset(token)
        client.close()


def _check_installed(client: Any) -> None:
    """The scheduler unpacks each task, so it needs the code as much as the workers do."""
    found = {"scheduler": client.run_on_scheduler(find_spec, "linkcore")}
    workers = client.run(find_spec, "linkcore", on_error="ignore")
    found |= {f"worker at {address}": spec for address, spec in workers.items()}
    for machine in (machine for machine, spec in found.items() if spec is None):
        raise SettingsError(
            f"Linkcore is not installed on the Dask {machine}. Install the same version on the "
            "scheduler and on every worker."
        )


def map_anywhere(
    function: Callable[[_Shared, _Block], _Result],
    shared: _Shared,
    blocks: Sequence[_Block],
    step: str,
) -> list[_Result]:
    """`function(shared, block)` for each block, in order. All three must be picklable."""
    client = _client.get()
    if client is None:
        return map_blocks(partial(function, shared), blocks, step)
    with warnings.catch_warnings():
        # Sent as a task, not scattered, so that the scheduler can resend it if a worker dies.
        warnings.filterwarnings("ignore", "Sending large graph")
        held = client.submit(_unpack, _Opaque(shared), pure=False)
        tasks = [client.submit(function, held, block, pure=False) for block in blocks]
    results = []
    for task in tasks:
        results.append(_await(client, task))
        report_progress(step, len(results) / len(tasks))
    return results


class _Opaque:
    """Keeps Dask from searching its contents for tasks."""

    def __init__(self, contents: object) -> None:
        self.contents = contents


def _unpack(wrapped: _Opaque) -> object:
    return wrapped.contents


def _await(client: Any, task: Any) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        while True:
            try:
                return task.result(timeout=_PATIENCE_S)
            except TimeoutError:
                client.wait_for_workers(1, timeout=_PATIENCE_S)
    except (OSError, CancelledError, KilledWorker) as error:
        raise SettingsError(
            "The Dask cluster could not finish: its scheduler stopped, or it has no worker left."
        ) from error
