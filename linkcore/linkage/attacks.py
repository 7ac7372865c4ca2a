"""The attacks, by name. To add one, write a function of this signature and list it here."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from linkcore.core.errors import SettingsError
from linkcore.linkage.combined.attack import combined
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.traces import trace_pair
from linkcore.linkage.paper.baselines import hist, nflx, wyci
from linkcore.linkage.paper.poisson import poisson
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import Records


@dataclass(frozen=True)
class Attack:
    label: str
    story: str
    """What the attack does, as a phrase that follows its name."""
    run: Callable[[Records, Records, LinkSettings], Linkage]
    reads: tuple[str, ...]
    """The fields of the settings that it depends on."""


_BINNED = ("resolution", "count_repeats")
ATTACKS = {
    "combined": Attack(
        "Combined",
        "weighs where two accounts go, and when they are together",
        combined,
        (),
    ),
    "poisson": Attack(
        "Poisson",
        "counts the times two accounts were in one place at once",
        poisson,
        (*_BINNED, "p1", "p2", "rate", "terms"),
    ),
    "hist": Attack("HIST", "compares how people divide their visits among places", hist, _BINNED),
    "wyci": Attack(
        "WYCI", "asks whose habits make each trace likeliest", wyci, (*_BINNED, "alpha")
    ),
    "nflx": Attack(
        "NFLX",
        "looks for rare places in common, at nearly the same times",
        nflx,
        (*_BINNED, "n0", "tau_hours"),
    ),
}
PAPER_ATTACKS = ("poisson", "hist", "wyci", "nflx")
DEFAULT_ATTACK = "combined"


def run_attack(name: str, first: Records, second: Records, settings: LinkSettings) -> Linkage:
    if name not in ATTACKS:
        raise SettingsError(f"There is no attack named {name!r}. Choose from {', '.join(ATTACKS)}.")
    if settings.align_clocks and name in PAPER_ATTACKS:
        offset = find_offset(trace_pair(first, second, settings.seed))
        return replace(ATTACKS[name].run(first, offset.correct(second), settings), clock=offset)
    return ATTACKS[name].run(first, second, settings)
