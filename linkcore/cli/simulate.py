"""`linkcore simulate`: write two synthetic files and the truth about who is who."""

import argparse
import json
from pathlib import Path

from linkcore.cli.options import (
    Commands,
    add_command,
    add_seed,
)


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands, "simulate", "write two synthetic files of an invented town, with their truth"
    )
    option = parser.add_argument
    option("--people", type=int, required=True, metavar="N", help="people in each file")
    option("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    option("--format", choices=("csv", "parquet"), default="csv", help="of a and b (default: csv)")
    option("--days", type=int, default=28, metavar="D", help="days recorded (default: 28)")
    option(
        "--records",
        type=float,
        default=60.0,
        metavar="R",
        help="mean records a person in each file (default: 60)",
    )
    option(
        "--overlap",
        type=float,
        default=0.9,
        metavar="SHARE",
        help="the share of each file's people who are also in the other (default: 0.9)",
    )
    add_seed(parser, "the same seed gives the same files")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from dataclasses import replace

    from linkcore.simulation.files import study_tables, write_tables
    from linkcore.simulation.town import PHONE_APP, SOCIAL_POSTS, simulate_town

    a, b = (replace(one, records_per_person=args.records) for one in (PHONE_APP, SOCIAL_POSTS))
    study = simulate_town(
        args.people, seed=args.seed, days=args.days, overlap=args.overlap, a=a, b=b
    )
    tables = study_tables(study)
    paths = write_tables(tables, args.out, args.format)
    if args.json:
        summary = {
            "people": args.people,
            "records_a": len(tables["a"]),
            "records_b": len(tables["b"]),
            "true_pairs": len(tables["truth"]),
            "files": {stem: str(path) for stem, path in paths.items()},
        }
        print(json.dumps(summary))
    else:
        for stem in "ab":
            print(
                f"{paths[stem]}: {len(tables[stem]):,} records of {args.people:,} invented people"
            )
        print(f"{paths['truth']}: {len(tables['truth']):,} people who are in both files")
    return 0
