"""Finds the release that passes at the least cost in usefulness, or that none does.

The best of many trials is partly lucky. So it counts only if it passes again on a fresh draw, with
fresh knowledge for the attackers, and against every one of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.assessment import Assessment
from linkcore.risk.screening import Screen, Trial
from linkcore.risk.usefulness import Usefulness
from linkcore.risk.verdict import obstacles_in
from linkcore.risk.workbench import Workbench

_MOST_CONFIRMATIONS = 4


@dataclass(frozen=True)
class Search:
    settings: RiskSettings
    trials: tuple[Trial, ...]
    """As screened, so more attackers could only raise `exposed`. The first has no protection."""
    pick: Trial | None
    """As confirmed by every attacker on a fresh draw; None if nothing passes."""
    refuted: tuple[Trial, ...] = ()
    """Those that passed the screen and then failed on the fresh draw."""
    obstacles: tuple[str, ...] = ()
    """Why no release of this data could pass, if so."""


def search_releases(bench: Workbench, plan: Plan) -> Search:
    """The pick is confirmed on the plan's own draws, which the screening never sees."""
    settings = plan.risk
    screen = Screen(Workbench(bench.study), plan.with_risk(seed=settings.seed ^ 1))
    screen.attempt({})
    obstacles = tuple(obstacles_in(bench.scene(plan.with_protections(Protections())), settings))
    refuted: list[Trial] = []
    while not obstacles and len(refuted) < _MOST_CONFIRMATIONS:
        best = screen.explore()
        if best is None:
            break
        chosen = plan.with_protections(best.protections)
        assessment = bench.complete(chosen)
        outcome = _outcome(best.protections, bench.usefulness(chosen), assessment)
        if outcome.passes:
            return Search(settings, tuple(screen.trials.values()), outcome, tuple(refuted))
        refuted.append(outcome)
        obstacles = assessment.obstacles
        screen.learn_from(best, assessment)
    return Search(settings, tuple(screen.trials.values()), None, tuple(refuted), obstacles)


def describe_search(search: Search) -> str:
    tried = f"{len(search.trials):,} release{'s' * (len(search.trials) != 1)} tried"
    if pick := search.pick:
        return (
            f"The mildest of {tried}: {pick.protections.describe().lower()}. On a fresh "
            f"draw, against every attacker, it exposes {pick.exposed:,} of "
            f"{pick.usefulness.people:,} people."
        )
    if search.obstacles:
        return " ".join(["Nothing passes.", *search.obstacles])
    return (
        f"Nothing passes. Of {tried} that keep half of the people and enough of their records to "
        "be of use, none stayed below your threshold. Consider sharing totals instead of records, "
        "or letting analysts work on the file under your control."
    )


def frontier(trials: Iterable[Trial]) -> list[Trial]:
    """The trials that no other beats on both usefulness and risk, mildest first."""
    best: list[Trial] = []
    for trial in sorted(trials, key=lambda trial: (trial.usefulness.loss, trial.exposed)):
        if not best or trial.exposed < best[-1].exposed:
            best.append(trial)
    return best


def _outcome(protections: Protections, usefulness: Usefulness, assessment: Assessment) -> Trial:
    exposed = max(count.exposed or 0 for count in assessment.counts.values())
    passes = assessment.verdict == "below_threshold" and usefulness.is_worth_releasing
    return Trial(protections, usefulness, exposed, passes)
