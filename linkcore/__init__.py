"""Re-identification risk in location data.

Names are imported on first use, so that the command line starts at once.
"""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from linkcore.core.errors import check_keywords

if TYPE_CHECKING:
    from linkcore.api import link, read
    from linkcore.core.cluster import on_cluster
    from linkcore.core.errors import LinkcoreError
    from linkcore.graphs.analysis import analyse_graphs, mobility_graphs
    from linkcore.io.samples import load_sample
    from linkcore.io.truth import read_truth
    from linkcore.linkage.evaluation import evaluate
    from linkcore.report.handover import write_release, write_report
    from linkcore.risk.review import assess
    from linkcore.risk.uniqueness.unicity import measure_unicity
    from linkcore.simulation.town import simulate_town

_MODULES = {
    "LinkcoreError": "core.errors",
    "analyse_graphs": "graphs.analysis",
    "assess": "risk.review",
    "evaluate": "linkage.evaluation",
    "link": "api",
    "load_sample": "io.samples",
    "measure_unicity": "risk.uniqueness.unicity",
    "mobility_graphs": "graphs.analysis",
    "on_cluster": "core.cluster",
    "read": "api",
    "read_truth": "io.truth",
    "simulate_town": "simulation.town",
    "write_release": "report.handover",
    "write_report": "report.handover",
}
__all__ = [
    "LinkcoreError",
    "analyse_graphs",
    "assess",
    "evaluate",
    "link",
    "load_sample",
    "measure_unicity",
    "mobility_graphs",
    "on_cluster",
    "read",
    "read_truth",
    "simulate_town",
    "write_release",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'linkcore' has no attribute {name!r}")
    found = getattr(import_module(f"linkcore.{_MODULES[name]}"), name)
    globals()[name] = found if isinstance(found, type) else _with_plain_errors(found)
    return globals()[name]


def _with_plain_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt keyword is a setting that the user can mend, like any other."""
    from inspect import Parameter, signature

    parameters = signature(function).parameters
    if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values()):
        return function

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Any:
        check_keywords(keywords, parameters)
        return function(*args, **keywords)

    return checked


def __dir__() -> list[str]:
    return __all__
