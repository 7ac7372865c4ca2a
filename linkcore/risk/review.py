"""A plan carried out on a file: the assessment, the cost and the release to export."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from linkcore.core.errors import SettingsError
from linkcore.io.outputs import FilePath
from linkcore.io.previous import read_previous
from linkcore.io.zones import read_zones
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records, check_records
from linkcore.release.plan import Plan, as_read, check_read_as, plan_of
from linkcore.release.protections import Protections
from linkcore.release.publication import Publication
from linkcore.risk.assessment import Assessment
from linkcore.risk.explanation.wording import lead_sentence
from linkcore.risk.search.search import Search, search_releases
from linkcore.risk.usefulness.measures import Usefulness
from linkcore.risk.verdict import Verdict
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
    def before(self) -> Assessment | None:
        """Of the file as it is, to set beside protected traces."""
        if self.plan.release != "traces" or not self.plan.protections.chosen:
            return None
        return self.bench.plain.complete(self.plan.as_it_is(self.study.a))


def review_release(study: Study, plan: Plan, *, find_mildest: bool = False) -> Review:
    second = as_read(study.b) if study.b else plan.second_columns
    bench, plan = Workbench(study), replace(plan, columns=as_read(study.a), second_columns=second)
    search = search_releases(bench, plan) if find_mildest else None
    if search and search.pick:
        plan = search.plan.with_method(search.pick.method)
    elif search:
        plan = plan.with_protections(Protections())
    return Review.of(bench, plan, search)


def assess(
    records: Records,
    second: Records | None = None,
    *,
    truth: Truth | None = None,
    plan: Plan | FilePath | None = None,
    release: str | None = None,
    count: str | None = None,
    zones: FilePath | None = None,
    previous: FilePath | Iterable[FilePath] | None = None,
    threshold: float | None = None,
    seed: int | None = None,
    find_mildest: bool = False,
    **protections: Any,
) -> Review:
    """Make a release of `records`, try every attacker on it, and give the verdict.

    `protections` are named as in a plan. They, `release`, `count`, `threshold` and `seed` override
    the plan. With `find_mildest` a search chooses the protections, and chooses none if nothing of
    that kind passes.
    """
    check_records(records, second)
    if truth is not None:
        if second is None:
            raise SettingsError("True pairs join the people of two files, so give the second.")
        truth.check_fits(records, second)
    if "keep" in protections:
        raise SettingsError(
            "Columns are kept as the file is read: linkcore.read(path, keep=[...])."
        )
    chosen = plan_of(plan).with_risk(threshold=threshold, seed=seed)
    check_read_as(chosen.columns, records)
    if second is not None:
        check_read_as(chosen.second_columns, second)
    chosen = replace(
        chosen,
        protections=chosen.protections.updated(**protections),
        release=release or chosen.release,
        count=count or chosen.count,
    )
    if isinstance(previous, str) or not isinstance(previous, Iterable):
        previous = [] if previous is None else [previous]
    study = with_files(Study(records, second, truth), zones, previous)
    return review_release(study, chosen, find_mildest=find_mildest)


def with_files(study: Study, zones: FilePath | None, previous: Iterable[FilePath]) -> Study:
    earlier = {found.sha256: found for found in map(read_previous, previous)}
    return replace(
        study, zones=None if zones is None else read_zones(zones), previous=tuple(earlier.values())
    )
