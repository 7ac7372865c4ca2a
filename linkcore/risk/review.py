"""A plan carried out on a file: the release, its assessment and its cost."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from linkcore.core.errors import SettingsError
from linkcore.io.write import FilePath, write_atomically
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records, check_records
from linkcore.release.export import release_csv
from linkcore.release.plan import Plan, read_plan
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.risk.assessment import Assessment
from linkcore.risk.search import Search, search_releases
from linkcore.risk.usefulness import Usefulness
from linkcore.risk.verdict import Verdict
from linkcore.risk.wording import lead_sentence
from linkcore.risk.workbench import Workbench


@dataclass(frozen=True, eq=False)
class Review:
    plan: Plan
    assessment: Assessment
    usefulness: Usefulness
    released: Released = field(repr=False)
    """The draw that was assessed. `write_release` exports it."""
    study: Study = field(repr=False)
    search: Search | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"<Review {self.verdict}: {lead_sentence(self.assessment)}>"

    @property
    def has_passed(self) -> bool:
        return self.verdict == "below_threshold"

    @property
    def verdict(self) -> Verdict:
        return self.assessment.verdict

    @cached_property
    def before(self) -> Assessment:
        """Of the file as it is."""
        if not self.plan.protections.chosen:
            return self.assessment
        return Workbench(self.study).assess(Protections(), self.plan.risk)


def review_release(study: Study, plan: Plan, *, find_mildest: bool = False) -> Review:
    """The secret is drawn here and does not outlive the call."""
    bench = Workbench(study)
    search = search_releases(bench, plan.risk) if find_mildest else None
    if search:
        plan = replace(plan, protections=search.pick.protections if search.pick else Protections())
    released, usefulness = bench.release(plan.protections), bench.usefulness(plan.protections)
    assessment = bench.assess(plan.protections, plan.risk)
    return Review(plan, assessment, usefulness, released, study, search)


def assess(
    records: Records,
    second: Records | None = None,
    *,
    truth: Truth | None = None,
    plan: Plan | FilePath | None = None,
    threshold: float | None = None,
    seed: int | None = None,
    find_mildest: bool = False,
    **protections: Any,
) -> Review:
    """Protect `records`, try every attacker on the result, and give the verdict.

    `protections` are the fields of `Protections`; they, `threshold` and `seed` override the plan.
    With `find_mildest` a search chooses the protections, and chooses none if nothing passes.
    """
    check_records(records, second)
    if truth is not None:
        if second is None:
            raise SettingsError("True pairs join the people of two files, so give the second.")
        truth.check_fits(records, second)
    stored = plan if isinstance(plan, Plan) else Plan() if plan is None else read_plan(plan)
    chosen = stored.with_risk(threshold=threshold, seed=seed)
    chosen = replace(chosen, protections=replace(chosen.protections, **protections))
    return review_release(Study(records, second, truth), chosen, find_mildest=find_mildest)


def write_release(review: Review, path: FilePath, *, even_if_failed: bool = False) -> str:
    """Write the release whole or not at all, and never over its records. Returns its SHA-256."""
    if not (review.has_passed or even_if_failed):
        raise SettingsError(
            f"The release has not passed ({review.verdict}), so it was not written. "
            "Protect it further, or pass even_if_failed=True."
        )
    data = release_csv(review.released)
    write_atomically(path, data, review.study.paths)
    return sha256(data).hexdigest()
