"""A plan carried out on a file: the assessment, the cost and the release to export."""

from dataclasses import dataclass, field, replace
from typing import Any

from linkcore.core.errors import SettingsError
from linkcore.io.outputs import FilePath
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records, check_records
from linkcore.release.plan import Plan, as_read, check_read_as, plan_of
from linkcore.release.protections import Protections
from linkcore.release.publication import Publication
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
    bench: Workbench = field(repr=False)
    search: Search | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"<Review {self.verdict}: {lead_sentence(self.assessment)}>"

    @classmethod
    def of(cls, bench: Workbench, plan: Plan, search: Search | None = None) -> "Review":
        return cls(plan, bench.assess(plan), bench.usefulness(plan), bench, search)

    @property
    def has_passed(self) -> bool:
        return self.verdict == "below_threshold"

    @property
    def verdict(self) -> Verdict:
        return self.assessment.verdict

    @property
    def study(self) -> Study:
        return self.bench.study

    @property
    def publication(self) -> Publication:
        """The draw that `write_release` exports. No seed can repeat it."""
        return self.bench.export(self.plan).publication

    @property
    def before(self) -> Assessment:
        """Of the file as it is."""
        return self.bench.complete(self.plan.with_protections(Protections()))


def review_release(study: Study, plan: Plan, *, find_mildest: bool = False) -> Review:
    second = as_read(study.b) if study.b else plan.second_columns
    bench, plan = Workbench(study), replace(plan, columns=as_read(study.a), second_columns=second)
    search = search_releases(bench, plan) if find_mildest else None
    if search:
        plan = plan.with_protections(search.pick.protections if search.pick else Protections())
    return Review.of(bench, plan, search)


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

    `protections` are named as in a plan; they, `threshold` and `seed` override the plan. With
    `find_mildest` a search chooses the protections, and chooses none if nothing passes.
    """
    check_records(records, second)
    if truth is not None:
        if second is None:
            raise SettingsError("True pairs join the people of two files, so give the second.")
        truth.check_fits(records, second)
    chosen = plan_of(plan).with_risk(threshold=threshold, seed=seed)
    check_read_as(chosen.columns, records)
    if second is not None:
        check_read_as(chosen.second_columns, second)
    chosen = chosen.with_protections(chosen.protections.updated(**protections))
    return review_release(Study(records, second, truth), chosen, find_mildest=find_mildest)
