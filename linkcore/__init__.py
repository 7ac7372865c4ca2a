"""Re-identification risk in location data.

Names are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linkcore.api import link, read
    from linkcore.core.cluster import on_cluster
    from linkcore.core.errors import LinkcoreError
    from linkcore.graphs.analysis import analyse_graphs, mobility_graphs
    from linkcore.io.samples import load_sample
    from linkcore.io.truth import read_truth
    from linkcore.linkage.evaluation import evaluate
    from linkcore.report.html import write_report
    from linkcore.risk.review import assess, write_release
    from linkcore.risk.unicity import measure_unicity
    from linkcore.simulation.town import simulate_town

_MODULES = {
    "LinkcoreError": "core.errors",
    "analyse_graphs": "graphs.analysis",
    "assess": "risk.review",
    "evaluate": "linkage.evaluation",
    "link": "api",
    "load_sample": "io.samples",
    "measure_unicity": "risk.unicity",
    "mobility_graphs": "graphs.analysis",
    "on_cluster": "core.cluster",
    "read": "api",
    "read_truth": "io.truth",
    "simulate_town": "simulation.town",
    "write_release": "risk.review",
    "write_report": "report.html",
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
    return getattr(import_module(f"linkcore.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
