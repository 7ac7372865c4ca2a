"""The options that every command has for reading records."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING

from linkcore.cli.options import given

if TYPE_CHECKING:
    from linkcore.io.options import ReadOptions
    from linkcore.records.study import Truth
    from linkcore.records.table import Records

_COLUMNS = {
    "user": "the person's id, or 'file name' or 'folder name'",
    "time": "the time",
    "date": "the date, if the time column holds only the time of day",
    "lat": "the latitude",
    "lon": "the longitude",
    "place": "the place or tower id; analyses then use it instead of coordinates",
    "end-time": "the time at which a trip ends, or its duration",
    "end-date": "the date on which a trip ends",
    "end-lat": "the latitude of a trip's end",
    "end-lon": "the longitude of a trip's end",
    "end-place": "the place id of a trip's end",
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", "Needed only when a file is ambiguous.")
    for role, meaning in _COLUMNS.items():
        group.add_argument(f"--{role}-col", metavar="NAME", help=f"column with {meaning}")
    group.add_argument(
        "--no-id", action="store_const", const=True, help="count each trip or record by itself"
    )
    group.add_argument("--id-is", choices=["person", "vehicle"], help="what an id stands for")
    group.add_argument(
        "--keep", metavar="NAME", action="append", help="a further column to keep; may be repeated"
    )
    group.add_argument(
        "--timezone", metavar="ZONE", help="zone of times that state none (default: UTC)"
    )
    order = group.add_mutually_exclusive_group()
    for flag, value, date in ("--day-first", True, "3 April"), ("--month-first", False, "4 March"):
        order.add_argument(
            flag, dest="day_first", action="store_const", const=value, help=f"03/04/2024 is {date}"
        )
    group.add_argument(
        "--epoch-unit",
        choices=["s", "ms", "us", "ns", "excel", "sas", "stata", "spss", "gps"],
        help="what times given as plain numbers count",
    )
    group.add_argument(
        "--swap-lat-lon",
        action="store_true",
        help="the latitude column holds longitudes, and the reverse",
    )
    group.add_argument(
        "--swap-lat-lon-in",
        metavar="FILE",
        action="append",
        default=[],
        help="the same, for this one of two files",
    )
    group.add_argument(
        "--towers", metavar="FILE", help="table of cell towers: id, latitude, longitude"
    )
    group.add_argument("--sheet", metavar="NAME", help="sheet of a workbook, or layer")
    group.add_argument(
        "--header-row", type=int, metavar="N", help="line that names the columns; 0 if none does"
    )
    group.add_argument("--encoding", metavar="NAME", help="character set of a text file")


def reading_options(path: str, args: argparse.Namespace) -> ReadOptions:
    from pathlib import Path

    from linkcore.io.options import ReadOptions
    from linkcore.io.towers import read_towers

    chosen = given(args, *(field.name for field in fields(ReadOptions)))
    chosen["towers"] = read_towers(args.towers) if args.towers else None
    chosen["swap_lat_lon"] |= any(
        Path(named).resolve() == Path(path).resolve() for named in args.swap_lat_lon_in
    )
    return ReadOptions(**chosen)


def for_second_file(args: argparse.Namespace) -> argparse.Namespace:
    """The options without those that only describe the file to be shared."""
    own = [name for name in vars(args) if name in ("keep", "no_id", "id_is") or name[:4] == "end_"]
    return argparse.Namespace(**vars(args) | dict.fromkeys(own))


def read_file(path: str, args: argparse.Namespace, *, to_analyse: bool = True) -> Records:
    """The records of a file or folder. Notices go to standard error."""
    from linkcore.core.cost import check_analysis
    from linkcore.io.read import read_records

    records = read_records(path, reading_options(path, args))
    if records.report:
        print_notices(f"{records.name}: {notice}" for notice in records.report.notices)
    if to_analyse:
        check_analysis(len(records))
    return records


def add_truth_options(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--truth", metavar="FILE", help=meaning)
    parser.add_argument(
        "--complete-truth",
        action="store_true",
        help="the truth lists every true pair, so any other link is wrong instead of unknown",
    )


def read_true_pairs(args: argparse.Namespace, a: Records, b: Records) -> Truth | None:
    from linkcore.io.truth import read_truth

    if not args.truth:
        return None
    truth = read_truth(args.truth, a, b, complete=args.complete_truth)
    print_notices(truth.notices)
    return truth


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)
