"""`linkcore assess`: every attacker, the verdict, the report and the export."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict, fields, replace
from itertools import combinations, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkcore.cli.options import Commands, add_command, add_scheduler, add_seed
from linkcore.cli.reading import (
    add_reading_options,
    print_notices,
    read_file,
    read_true_pairs,
    reading_options,
)
from linkcore.core.errors import SettingsError

if TYPE_CHECKING:
    from linkcore.io.options import ReadOptions
    from linkcore.records.study import Study
    from linkcore.release.plan import Plan
    from linkcore.risk.review import Review

_CHECK_FAILED = 1


def add_parser(commands: Commands) -> None:
    purpose = "try every attacker on a file, and give a verdict and a report"
    parser = add_command(commands, "assess", purpose)
    add = parser.add_argument
    add("file", metavar="FILE", help="the file or folder to be shared")
    add("second", metavar="B", nargs="?", help="a file that an attacker holds")
    add("--plan", metavar="FILE", help="columns, attackers, threshold and protections, as TOML")
    add("--report", metavar="FILE", help="default: linkcore-report.html, numbered if it exists")
    add("--export", metavar="FILE", help="write the release that was measured, as CSV")
    add("--check", action="store_true", help="unless below the threshold, exit 1; export nothing")
    add("--truth", metavar="FILE", help="true pairs between FILE and B")
    add("--threshold", type=float, metavar="SHARE", help="default: the plan's, or 0.05")
    add("--find-mildest", action="store_true", help="search for protections in the plan's place")
    add("--save-plan", metavar="FILE", help="write the plan that was followed")
    add("--no-report", action="store_true", help="write no report")
    add_seed(parser, "draws the attackers' knowledge, never the release", default=None)
    add_scheduler(parser)
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.core.cluster import on_cluster
    from linkcore.io.write import write_atomically
    from linkcore.release.plan import Plan, plan_text, read_plan
    from linkcore.report.html import write_report
    from linkcore.risk.review import review_release, write_release
    from linkcore.risk.search import describe_search

    inputs = args.file, args.second, args.plan, args.truth, args.towers
    _check_usage(args, inputs)
    plan = Plan() if args.plan is None else read_plan(args.plan)
    study, plan = _read(args, plan.with_risk(threshold=args.threshold, seed=args.seed))
    with on_cluster(args.scheduler):
        review = review_release(study, plan, find_mildest=args.find_mildest)
    if review.search:
        print_notices([describe_search(review.search)])
    has_passed = review.has_passed

    written, digest = {}, None
    if args.export and (has_passed or not (args.check or args.find_mildest)):
        digest = write_release(review, args.export, even_if_failed=True)
        written["export"] = args.export
        if not has_passed:
            print_notices(["The release has not passed, but was exported."])
    elif args.export:
        old = f" {args.export} is left as it was." * Path(args.export).exists()
        print_notices([f"Nothing was exported, as the release has not passed.{old}"])
    if not args.no_report:
        written["report"] = args.report or _free_report_name()
        write_report(review, written["report"], export_sha256=digest)
    if args.save_plan:
        write_atomically(args.save_plan, plan_text(review.plan).encode(), inputs)
        written["plan"] = args.save_plan

    print(json.dumps(_figures(review) | written) if args.json else _summary(review, written))
    return _CHECK_FAILED if args.check and not has_passed else 0


def _check_usage(args: argparse.Namespace, inputs: tuple[str | None, ...]) -> None:
    """Before any work, so that a slip neither wastes minutes nor leaves half of the outputs."""
    if args.truth and not args.second:
        raise SettingsError("--truth pairs the people of two files, so it needs the file B.")
    if args.report and args.no_report:
        raise SettingsError("Give either --report or --no-report, not both.")
    outputs = [path for path in (args.report, args.export, args.save_plan) if path is not None]
    for output in outputs:
        if Path(output).is_dir():
            raise SettingsError(f"{output!r} is a folder. Give the name of a file to write.")
        if any(_is_same_path(output, source) for source in inputs if source):
            raise SettingsError(f"{output} is one of the input files. Choose another name.")
    if any(_is_same_path(*pair) for pair in combinations(outputs, 2)):
        raise SettingsError("The report, the export and the plan each need a name of their own.")


def _is_same_path(first: str, second: str) -> bool:
    return Path(first).expanduser().resolve() == Path(second).expanduser().resolve()


def _free_report_name() -> str:
    names = (f"linkcore-report{f'-{n}' * (n > 1)}.html" for n in count(1))
    return next(name for name in names if not (Path(name).exists() or Path(name).is_symlink()))


def _read(args: argparse.Namespace, plan: Plan) -> tuple[Study, Plan]:
    """The files, and the plan with the columns as they were read."""
    from linkcore.records.pairing import pair_notices
    from linkcore.records.study import Study
    from linkcore.release.plan import as_read

    own = _with_planned_columns(plan.columns, args)
    a = read_file(args.file, own)
    plan = replace(plan, columns=as_read(reading_options(args.file, own), a))
    if args.second is None:
        return Study(a), plan
    other = _with_planned_columns(plan.second_columns, args)
    b = read_file(args.second, other)
    print_notices(pair_notices(a, b))
    truth = read_true_pairs(args.truth, a, b)
    second_columns = as_read(reading_options(args.second, other), b)
    return Study(a, b, truth), replace(plan, second_columns=second_columns)


def _with_planned_columns(columns: ReadOptions, args: argparse.Namespace) -> argparse.Namespace:
    """The plan's reading options, except where a flag says otherwise."""
    merged = vars(args) | {"swap_lat_lon": args.swap_lat_lon or columns.swap_lat_lon}
    unset = (field.name for field in fields(columns) if merged[field.name] is None)
    return argparse.Namespace(**merged | {name: getattr(columns, name) for name in unset})


def _figures(review: Review) -> dict[str, Any]:
    assessment, uniqueness = review.assessment, review.assessment.uniqueness
    return {
        "verdict": assessment.verdict,
        "people": assessment.people,
        **{risk: asdict(found) for risk, found in assessment.counts.items()},
        "people_removed": assessment.people_removed,
        "threshold": assessment.settings.threshold,
        "attackers": {
            finding.attacker: asdict(finding.count) | {"basis": finding.basis}
            for finding in assessment.findings
        },
        "obstacles": assessment.obstacles,
        "uniqueness": uniqueness and asdict(uniqueness),
        "protections": review.plan.protections.chosen,
        "usefulness": asdict(review.usefulness),
    }


def _summary(review: Review, written: dict[str, str]) -> str:
    from linkcore.release.wording import describe_protections
    from linkcore.risk import wording
    from linkcore.risk.usefulness import describe_usefulness

    assessment = review.assessment
    lines = [
        f"{wording.VERDICT_LABELS[assessment.verdict]}.",
        wording.lead_sentence(assessment),
        "",
    ]
    for risk, found in assessment.counts.items():
        result = "not measured"
        if found.exposed is not None:
            result = f"{found.exposed:,} of {found.of:,} (95% interval {wording.interval(found)})"
        lines.append(f"  {wording.RISK_LABELS[risk]:<14}{result}")
    lines += ["", *wording.reasons(assessment)]
    if review.plan.protections.chosen:
        lines += ["", f"{describe_protections(review.plan.protections)}."]
        lines += [f"  {k:<22}{v}" for k, v in describe_usefulness(review.usefulness).items()]
        lines += ["Almost nothing of use is left."] * (not review.usefulness.is_worth_releasing)
    lines += ["", *(f"{kind.capitalize()}: {path}" for kind, path in written.items())]
    return "\n".join(lines).strip()
