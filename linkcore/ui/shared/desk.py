"""What a visitor has tried on the loaded data: protections, their releases and the search."""

from dataclasses import dataclass, field

from linkcore.release.protections import Protections
from linkcore.risk.search import Search
from linkcore.risk.workbench import Workbench


@dataclass(eq=False)
class Desk:
    bench: Workbench
    protections: Protections = field(default_factory=Protections)
    pinned: list[Protections] = field(default_factory=list)
    search: Search | None = None
