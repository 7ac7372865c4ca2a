"""Finds the release that passes at the least cost in usefulness, or that none does."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from linkcore.records.study import Study
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.risk.search.candidates import ladders_of_minimums, need_of
from linkcore.risk.search.lattice import search_lattices
from linkcore.risk.search.trials import Trial, Trials
from linkcore.risk.verdict import obstacles_in
from linkcore.risk.workbench import Workbench

_WORTH_A_TRIAL = 0.005
"""A release is tried only if it loses this much less than the best so far."""
_MOST_LOST = 0.9


@dataclass(frozen=True)
class Search:
    plan: Plan
    """With the kind of release and the need that were searched for."""
    trials: tuple[Trial, ...]
    """As screened, so more attackers could only raise `exposed`."""
    pick: Trial | None
    """As confirmed by every attacker; None if nothing of this kind passes."""
    refuted: tuple[Trial, ...] = ()
    """Those that passed the screen and then failed."""
    obstacles: tuple[str, ...] = ()
    """What kept releases from passing, other than their counts."""
    others: tuple[Trial, ...] = ()
    """If there is no pick, or it keeps little, the best of each other kind that passes."""


def search_releases(bench: Workbench, plan: Plan) -> Search:
    plan = replace(plan, need=need_of(plan))
    found = _search_kind(bench, plan)
    if found.pick and (plan.method.is_counted or found.pick.usefulness.loss < _MOST_LOST):
        return found
    kinds = (k for k in ("totals", "flows", *["trips"] * (not found.pick)) if k != plan.release)
    kept = Protections(bands=plan.protections.bands, min_category=plan.protections.min_category)
    plans = (plan.with_method(Method(kept, kind, keep=plan.columns.keep)) for kind in kinds)
    others = (_search_kind(bench, other).pick for other in plans)
    return replace(found, others=tuple(filter(None, others)))


def _search_kind(bench: Workbench, plan: Plan) -> Search:
    trials = Trials(bench, plan)
    unprotected = plan.with_method(trials.method({}))
    obstacles = (
        tuple(obstacles_in(bench.scene(unprotected), plan.risk)) if plan.release == "traces" else ()
    )
    pick = None
    if plan.release != "traces":
        pick = _search_ladders(trials)
    elif not obstacles:
        pick = (trials.screen({}).passes and trials.confirm(unprotected.method)) or search_lattices(
            trials
        )
    if not pick and trials.refuted:
        obstacles = bench.complete(plan.with_method(trials.refuted[-1].method)).obstacles
    return Search(
        plan, tuple(trials.screened.values()), pick, tuple(trials.refuted), obstacles * (not pick)
    )


def _search_ladders(trials: Trials) -> Trial | None:
    """Each ladder is climbed from its mildest rung, most promising ladder first."""
    ladders = ladders_of_minimums(trials.bench.study, trials.plan)
    firsts = [(trials.usefulness(ladder[0]), ladder) for ladder in ladders]
    best = None
    for _, ladder in sorted(
        ((u.loss, ladder) for u, ladder in firsts if u), key=lambda pair: pair[0]
    ):
        for options in ladder:
            usefulness = trials.usefulness(options)
            if not usefulness or (best and usefulness.loss > best.usefulness.loss - _WORTH_A_TRIAL):
                break
            trial = trials.screen(options)
            if trial.passes and (pick := trials.confirm(trial.method)):
                best = pick
                break
    return best


def describe_search(search: Search, study: Study, with_others: bool = True) -> str:
    def described(trial: Trial) -> str:
        return trial.method.describe(study.a.unit, bool(study.zones))

    sentences = [
        f"This is the most useful release found that passes. {described(search.pick)}."
        if search.pick
        else f"No release of {search.plan.release} passes and is still of use.",
        *search.obstacles,
    ]
    if search.others:
        sentences.append(
            "It keeps little. These other kinds pass too:"
            if search.pick
            else "These other kinds do pass:"
        )
        sentences += [f"{described(trial)}." for trial in search.others if with_others]
    elif not (search.pick or search.obstacles):
        sentences.append(
            "Ask for coarser places or times, or let analysts work on the file under your control."
        )
    return " ".join(sentences)


def frontier(trials: Iterable[Trial]) -> list[Trial]:
    """The trials that no other beats on both usefulness and risk, mildest first."""
    best: list[Trial] = []
    for trial in sorted(trials, key=lambda trial: (trial.usefulness.loss, trial.exposed)):
        if not best or trial.exposed < best[-1].exposed:
            best.append(trial)
    return best
