"""Every attacker against one release, and the verdict.

`assess_risk` does it all. A page calls the stages itself, quick ones first:

    first = single_out(released, settings)
    rest = [run_attacker(name, released, settings, second, truth) for name in linkers(...)]
    uniqueness = measure_uniqueness(released, settings)
    assessment = conclude(released, settings, (first, *rest), uniqueness)
"""

from dataclasses import dataclass, field

from linkcore.core.arrays import Floats
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk.attackers import linkers, run_attacker
from linkcore.risk.counts import Count, Finding
from linkcore.risk.inference import infer_addresses
from linkcore.risk.sightings import single_out
from linkcore.risk.uniqueness import Uniqueness, measure_uniqueness
from linkcore.risk.verdict import Verdict, decide, obstacles_in

__all__ = [
    "Assessment",
    "Count",
    "Finding",
    "assess_risk",
    "conclude",
    "linkers",
    "measure_uniqueness",
    "run_attacker",
    "single_out",
]


@dataclass(frozen=True, eq=False)
class Assessment:
    verdict: Verdict
    people: int
    """In the original file. Every count is out of these."""
    people_removed: int
    singling_out: Count
    linkability: Count
    """The count of the strongest linking attacker."""
    inference: Count
    """People re-identified either way whose home the release gives away."""
    workplace: Count
    """The same for the workplace. It does not decide the verdict."""
    strongest: str | None
    """The attacker behind `linkability`; None if nobody was linked."""
    findings: tuple[Finding, ...]
    uniqueness: Uniqueness | None
    """Worst case, unicity, top places and graphs. They do not decide the verdict."""
    obstacles: tuple[str, ...]
    """Why low counts would prove nothing here."""
    settings: RiskSettings
    released: Released = field(repr=False)
    home_exposure: Floats | None = field(repr=False)
    """Each person's chance of counting under `inference`."""

    @property
    def counts(self) -> dict[str, Count]:
        """The three counts that decide the verdict."""
        return {
            "singling_out": self.singling_out,
            "linkability": self.linkability,
            "inference": self.inference,
        }


def assess_risk(
    released: Released,
    settings: RiskSettings,
    second: Records | None = None,
    truth: Truth | None = None,
) -> Assessment:
    """Run the attackers. `truth` pairs people of `released.original` with those of `second`."""
    findings = [single_out(released, settings)]
    for name in linkers(settings, second):
        findings.append(run_attacker(name, released, settings, second, truth))
    return conclude(released, settings, tuple(findings), measure_uniqueness(released, settings))


def conclude(
    released: Released,
    settings: RiskSettings,
    findings: tuple[Finding, ...],
    uniqueness: Uniqueness | None = None,
) -> Assessment:
    """The verdict on these findings. While an attacker is outstanding it is never `below`."""
    people, unmeasured = released.original.people, Count(None, released.original.people)
    ran = [finding for finding in findings if finding.count.exposed is not None]
    singling_out = next((f.count for f in ran if f.attacker == "acquaintance"), unmeasured)
    strongest = max(
        (finding for finding in ran if finding.attacker != "acquaintance"),
        key=lambda finding: (finding.count.exposed, finding.count.high),
        default=None,
    )
    linkability = strongest.count if strongest else unmeasured
    home, workplace, home_exposure = infer_addresses(released, settings.seed, ran)

    obstacles = [*obstacles_in(released, settings), *(f.obstacle for f in findings if f.obstacle)]
    if set(settings.attackers) - {finding.attacker for finding in findings}:
        obstacles.append("Some attackers have not finished.")
    elif not ran and not obstacles:
        obstacles.append("No attacker was run.")
    return Assessment(
        verdict=decide((singling_out, linkability, home), settings.threshold, bool(obstacles)),
        people=people,
        people_removed=released.people_removed,
        singling_out=singling_out,
        linkability=linkability,
        inference=home,
        workplace=workplace,
        strongest=strongest.attacker if strongest and linkability.exposed else None,
        findings=findings,
        uniqueness=uniqueness,
        obstacles=tuple(obstacles),
        settings=settings,
        released=released,
        home_exposure=home_exposure,
    )
