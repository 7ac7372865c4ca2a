"""`linkcore assess`: every attacker, the verdict, the report and the export."""

from __future__ import annotations

import argparse
import json
from dataclasses import fields, replace
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from linkcore.cli.options import Commands, add_command, add_scheduler, add_seed
from linkcore.cli.reading import (
    add_reading_options,
    add_truth_options,
    for_second_file,
    print_notices,
    read_file,
    read_true_pairs,
)
from linkcore.core.errors import SettingsError

if TYPE_CHECKING:
    from linkcore.io.options import ReadOptions
    from linkcore.records.study import Study
    from linkcore.release.plan import Plan
    from linkcore.risk.review import Review

_FAILED = 1
_KINDS = "traces", "trips", "totals", "flows"


def add_parser(commands: Commands) -> None:
    purpose = "try every attacker on a file, and give a verdict and a report"
    parser = add_command(commands, "assess", purpose)
    add = parser.add_argument
    add("file", metavar="FILE", help="the file or folder to be shared")
    add("second", metavar="B", nargs="?", help="a file that an attacker holds")
    add("--plan", metavar="FILE", help="columns, attackers, threshold and protections, as TOML")
    add("--release", choices=_KINDS, help="the kind of release (default: the plan's, or traces)")
    add("--zones", metavar="FILE", help="polygons to use instead of cells")
    add("--previous", metavar="FILE", action="append", default=[], help="an earlier export")
    add("--report", metavar="FILE", help="default: linkcore-report.html, numbered if it exists")
    add("--export", metavar="FILE", help="write the release if it passes; otherwise exit 1")
    add("--even-if-failed", action="store_true", help="export a release that has not passed")
    add("--check", action="store_true", help="exit with 1 unless the release passes")
    add_truth_options(parser, "true pairs between FILE and B")
    add("--threshold", type=float, metavar="SHARE", help="default: the plan's, or 0.05")
    add(
        "--find-mildest", action="store_true", help="search for the most useful release that passes"
    )
    add("--save-plan", metavar="FILE", help="write the plan that was followed")
    add("--no-report", action="store_true", help="write no report")
    add_seed(parser, "repeats the verdict; never affects the export", default=None)
    add_scheduler(parser)
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.cli.verdicts import figures, summary
    from linkcore.core.cluster import on_cluster
    from linkcore.io.outputs import is_stream
    from linkcore.io.previous import note_path
    from linkcore.release.plan import plan_of
    from linkcore.report.handover import check_names, hand_over
    from linkcore.risk.review import review_release, with_files
    from linkcore.risk.search.search import describe_search

    inputs = args.file, args.second, args.plan, args.truth, args.towers, args.zones, *args.previous
    _check_usage(args)
    check_names(args.export, args.report, args.save_plan, inputs)
    plan = plan_of(args.plan).with_risk(threshold=args.threshold, seed=args.seed)
    plan = replace(plan, release=args.release or plan.release)
    study = with_files(_read(args, plan), args.zones, args.previous)
    with on_cluster(args.scheduler):
        review = review_release(study, plan, find_mildest=args.find_mildest)
    if review.search:
        print_notices([describe_search(review.search, study)])
    written = _outputs(args, review)
    hand_over(review, **written, inputs=inputs)
    if "export" in written and not is_stream(Path(args.export)):
        written["note"] = str(note_path(args.export))
    print(json.dumps(figures(review) | written) if args.json else summary(review, written))
    is_withheld = args.export and "export" not in written
    return _FAILED if is_withheld or (args.check and not review.has_passed) else 0


def _check_usage(args: argparse.Namespace) -> None:
    if args.truth and not args.second:
        raise SettingsError("--truth pairs the people of two files, so it needs the file B.")
    if args.report and args.no_report:
        raise SettingsError("Give either --report or --no-report, not both.")
    if args.even_if_failed and not args.export:
        raise SettingsError("--even-if-failed applies to the export, so it needs --export.")


def _outputs(args: argparse.Namespace, review: Review) -> dict[str, str]:
    """The files to write. If an old export stays, its report is not overwritten either."""
    is_chosen = not review.search or review.search.pick is not None
    written, report = {}, args.report or _free_name("linkcore-report.html")
    if args.export and is_chosen and (review.has_passed or args.even_if_failed):
        written["export"] = args.export
        print_notices(["The release has not passed, but was exported."] * (not review.has_passed))
    elif args.export:
        notice = "Nothing was exported, as the release has not passed."
        if Path(args.export).expanduser().is_file():
            report = _free_name(report)
            notice += f" {args.export} and any report on it are left as they were."
        print_notices([notice])
    if not args.no_report:
        written["report"] = report
    if args.save_plan and is_chosen:
        written["plan"] = args.save_plan
    elif args.save_plan:
        print_notices(["No plan was saved, as the search found nothing that passes."])
    return written


def _free_name(wanted: str) -> str:
    """`wanted` or, if a file has that name, the first free one with a number."""
    stem, dot, suffix = Path(wanted).name.partition(".")
    numbered = (str(Path(wanted).with_name(f"{stem}-{n}{dot}{suffix}")) for n in count(2))
    return next(name for name in chain([wanted], numbered) if not Path(name).expanduser().is_file())


def _read(args: argparse.Namespace, plan: Plan) -> Study:
    from linkcore.records.pairing import pair_notices
    from linkcore.records.study import Study

    a = read_file(args.file, _with_planned_columns(plan.columns, args))
    if args.second is None:
        return Study(a)
    b = read_file(args.second, _with_planned_columns(plan.second_columns, for_second_file(args)))
    print_notices(pair_notices(a, b))
    return Study(a, b, read_true_pairs(args, a, b))


def _with_planned_columns(columns: ReadOptions, args: argparse.Namespace) -> argparse.Namespace:
    """The plan's reading options, except where a flag says otherwise."""
    if args.no_id:
        columns = replace(columns, user_col=None, id_is=None)
    elif args.user_col or args.id_is:
        columns = replace(columns, no_id=False)
    switches = "swap_lat_lon", "no_id", "keep"
    merged = vars(args) | {name: getattr(args, name) or getattr(columns, name) for name in switches}
    unset = (field.name for field in fields(columns) if merged[field.name] is None)
    return argparse.Namespace(**merged | {name: getattr(columns, name) for name in unset})
