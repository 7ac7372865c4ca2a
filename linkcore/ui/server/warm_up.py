"""Gets the front page ready while the browser is still starting."""

import gc
import threading
from importlib import import_module

_FRONT_PAGE = "linkcore.ui.verdict.panels", "linkcore.ui.shared.risk_controls"
_importing = threading.Lock()


def start_warming_up() -> None:
    _importing.acquire()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def wait_for_imports() -> None:
    """Two threads that import one package at once can each meet a half-made module."""
    with _importing:
        pass


def _warm_up() -> None:
    # Modules never become garbage, so searching them for it only costs time.
    gc.disable()
    try:
        for name in _FRONT_PAGE:
            import_module(name)
        compiling = import_module("linkcore.ui.server.compile_ahead")
        samples = import_module("linkcore.io.samples")
        samples.load_sample(samples.DEFAULT_SAMPLE)
    finally:
        gc.enable()
        _importing.release()
    compiling.compile_ahead_if_cold()
