"""The attackers' findings on one release, and the verdict that follows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from linkcore.core.arrays import Floats
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count, Finding
from linkcore.risk.examiner import Inference
from linkcore.risk.scene import Scene
from linkcore.risk.uniqueness.summary import Uniqueness
from linkcore.risk.verdict import WEAK_TEST, Verdict, decide, is_strong_test, obstacles_in, standing


@dataclass(frozen=True, eq=False)
class Assessment:
    scene: Scene = field(repr=False)
    """The first seeded draw."""
    settings: RiskSettings
    findings: tuple[Finding, ...]
    inferred: Inference | None = field(repr=False)
    pending: tuple[str, ...] = ()
    """The attackers who have yet to run. Until all have, the verdict is never `below`."""
    unique_traces: Count | None = None
    """The people whose published trace is nobody else's."""
    ceiling: Count | None = None
    """The people whom someone holding the whole original file exposes."""
    uniqueness: Uniqueness | None = None
    """Unicity, top places and graphs. Like the two before, they do not decide the verdict."""

    @property
    def people(self) -> int:
        """In the original file."""
        return self.scene.population.people

    @property
    def people_released(self) -> int:
        """Every count is out of these."""
        return int(self.scene.is_released.sum())

    @property
    def people_removed(self) -> int:
        return self.people - self.people_released

    @property
    def singling_out(self) -> Count:
        return self._largest([f for f in self.findings if f.attacker == "acquaintance"])[0]

    @property
    def linkability(self) -> Count:
        """The count of the strongest linking attacker."""
        return self._strongest_linker()[0]

    @property
    def strongest(self) -> str | None:
        """The attacker behind `linkability`; None if nobody was linked."""
        count, attacker = self._strongest_linker()
        return attacker if count.exposed else None

    @property
    def inference(self) -> Count:
        return self.inferred.count if self.inferred else Count(None, self.people_released)

    @property
    def workplace(self) -> Count:
        """Like `inference`, for the workplace. It does not decide the verdict."""
        return (self.inferred and self.inferred.workplace) or Count(None, self.people_released)

    @property
    def home_exposure(self) -> Floats | None:
        return self.inferred.exposure if self.inferred else None

    @property
    def counts(self) -> dict[str, Count]:
        """The three counts that decide the verdict."""
        return {
            "singling_out": self.singling_out,
            "linkability": self.linkability,
            "inference": self.inference,
        }

    @property
    def headline(self) -> str | None:
        """The key of the largest count, which every page and the report lead with."""
        found = {risk: c.exposed for risk, c in self.counts.items() if c.exposed is not None}
        return max(found, key=found.__getitem__, default=None)

    @property
    def exposed(self) -> int:
        """The largest count."""
        return max(count.exposed or 0 for count in self.counts.values())

    @property
    def obstacles(self) -> tuple[str, ...]:
        """Why low counts would prove nothing here."""
        found = obstacles_in(self.scene, self.settings)
        found += [finding.obstacle for finding in self.findings if finding.obstacle]
        if self.pending:
            found.append("Some attackers have not finished.")
        elif (
            self.people_released and not self.scene.guarantee and not is_strong_test(self.findings)
        ):
            found.append(WEAK_TEST)
        return tuple(found)

    @property
    def verdict(self) -> Verdict:
        counts = [self.inference, *(finding.count for finding in self.findings)]
        standings = (self.standing(count) for count in counts if count.exposed is not None)
        return decide(standings, bool(self.obstacles))

    def standing(self, count: Count) -> Verdict:
        return standing(count, self.settings.threshold, self.people)

    def _strongest_linker(self) -> tuple[Count, str | None]:
        return self._largest([f for f in self.findings if f.attacker != "acquaintance"])

    def _largest(self, findings: Sequence[Finding]) -> tuple[Count, str | None]:
        """Its interval reaches as high as any of theirs."""
        ran = [finding for finding in findings if finding.count.exposed is not None]
        if not ran:
            return Count(None, self.people_released), None
        best = max(ran, key=lambda finding: finding.count.exposed or 0)
        high = max(finding.count.high or 0 for finding in ran)
        return replace(best.count, high=high), best.attacker
