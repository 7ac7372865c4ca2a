"""A visitor's work on the loaded data: assessments, pinned scenarios, search and downloads."""

from dataclasses import dataclass, field

from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.risk.search.search import Search
from linkcore.risk.workbench import Workbench


@dataclass(eq=False)
class Desk:
    bench: Workbench
    pinned: list[Method] = field(default_factory=list)
    search: Search | None = None
    has_plan: bool = False
    """Whether the visitor's plan has been fitted to this data."""
    on_screen: Plan | None = None
    """The plan that the Report page is showing. No other may be downloaded."""
    exported: dict[Method, str] = field(default_factory=dict)
    """The SHA-256 of each release that was downloaded."""
