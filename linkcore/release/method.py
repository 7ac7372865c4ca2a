"""All that decides what a release looks like, apart from the data and chance."""

from dataclasses import dataclass, field

from linkcore.core.errors import SettingsError
from linkcore.core.units import quoted
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.release.protections.protection import COUNTED, KINDS

COUNTS = {"totals": ("people", "records"), "flows": ("people", "trips")}


@dataclass(frozen=True)
class Method:
    protections: Protections = field(default_factory=Protections)
    kind: str = "traces"
    count: str = "people"
    """What totals and flows count."""
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in KINDS:
            raise SettingsError(
                f"release must be one of {', '.join(KINDS)}, not {quoted(self.kind)}."
            )
        if self.count not in (counts := COUNTS.get(self.kind, ("people", "records", "trips"))):
            raise SettingsError(
                f"count must be {' or '.join(counts)} for {self.kind}, not {quoted(self.count)}."
            )
        for name in self.protections.chosen:
            if self.kind not in (kinds := PROTECTIONS[name].kinds):
                raise SettingsError(f"{name} applies to {' and '.join(kinds)}, not to {self.kind}.")

    @property
    def is_counted(self) -> bool:
        return self.kind in COUNTED

    def describe(self, unit: str = "people", has_zones: bool = False) -> str:
        """Such as "Totals of people: cells of 1 km, a minimum of 10 people"."""
        applied = self.protections.updated(cell_m=None) if has_zones else self.protections
        text = applied.describe().replace(" people", f" {unit}")
        if has_zones:
            text = "By zone" + f", {text[0].lower()}{text[1:]}" * bool(applied.chosen)
        what = f" of {unit if self.count == 'people' else self.count}" * self.is_counted
        kept = f"; keeping {', '.join(self.keep)}" * bool(self.keep)
        return f"{self.kind.capitalize()}{what}: {text[0].lower()}{text[1:]}{kept}"
