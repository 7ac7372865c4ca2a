"""`linkcore unicity`: how many people a few of their own records single out."""

import argparse
import json
from typing import Any

from linkcore.cli.options import (
    Commands,
    add_cell_size,
    add_command,
    add_seed,
    given,
)
from linkcore.cli.reading import add_reading_options, print_notices, read_file


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands, "unicity", "count the people whom a few of their own records single out"
    )
    parser.add_argument("file", metavar="FILE", help="file or folder")
    parser.add_argument(
        "--points", type=int, default=4, metavar="K", help="records known of a person (default: 4)"
    )
    add_cell_size(parser)
    parser.add_argument(
        "--window-min", type=float, metavar="W", help="length of a time bin (default: places alone)"
    )
    parser.add_argument(
        "--worst-case", action="store_true", help="use the most telling records, not random ones"
    )
    parser.add_argument("--out", metavar="FILE", help="write each person's risk as CSV")
    add_seed(parser, "draws the records")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.io.write import write_table
    from linkcore.records.binning import DEFAULT_CELL_M
    from linkcore.risk.uniqueness.unicity import measure_unicity
    from linkcore.risk.verdict import ONE_OFF_IDS, has_one_off_ids

    records = read_file(args.file, args)
    print_notices((ONE_OFF_IDS,) if has_one_off_ids(records) else ())
    settings: dict[str, Any] = {"cell_m": DEFAULT_CELL_M, "window_min": None}
    settings |= given(args, "cell_m", "window_min", "worst_case")
    result = measure_unicity(records, args.points, seed=args.seed, **settings)
    if args.out:
        write_table(result.to_frame(), args.out, (args.file, args.towers))
    figures = {
        "users": records.people,
        "points": args.points,
        **settings,
        "cell_m": None if records.by_place or records.towers else settings["cell_m"],
        "unique": result.count.exposed,
        "low": result.count.low,
        "high": result.count.high,
        "unicity": result.unicity,
        "mean_risk": float(result.risk.mean()),
    }
    print(json.dumps(figures) if args.json else _summary(figures))
    return 0


def _summary(figures: dict[str, Any]) -> str:
    which = "the most telling" if figures["worst_case"] else "a random"
    known = "place" if figures["cell_m"] is None else "place (to {cell_m:g} m)"
    known += " alone" if figures["window_min"] is None else " and time (to {window_min:g} min)"
    doubt = "The count is exact." if figures["worst_case"] else "95% interval: {low:,} to {high:,}."
    return (
        "{unique:,} of {users:,} people ({unicity:.1%}) are singled out by "
        f"{which} {{points}} of their records, known by {known}.\n{doubt} "
        "Picking among those who match finds the right person {mean_risk:.1%} of the time."
    ).format(**figures)
