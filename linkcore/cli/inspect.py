"""`linkcore inspect`: reads a file or folder and accounts for every row."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from linkcore.cli.options import (
    Commands,
    add_command,
)
from linkcore.cli.reading import add_reading_options, read_file

if TYPE_CHECKING:
    from linkcore.records.table import Records


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "inspect", "read a file or folder and account for every row")
    parser.add_argument("file", metavar="FILE", help="a table, an archive or a folder")
    parser.add_argument("--out", metavar="clean.csv", help="write the records that were kept")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.io.write import write_table

    records = read_file(args.file, args, to_analyse=False)
    if args.out:
        write_table(records.to_frame(), args.out, inputs=(args.file, args.towers))
    facts = _facts(records)
    print(json.dumps(facts, indent=2) if args.json else _summary(records, facts))
    return 0


def _facts(records: Records) -> dict[str, Any]:
    import numpy as np

    start, end = (f"{np.datetime64(us // 10**6, 's')}Z" for us in records.period_us)
    report = asdict(records.report) if records.report else {}
    report.get("options", {}).pop("towers", None)
    return {
        "records": len(records),
        "users": records.people,
        "unit": records.unit,
        "trips": None if records.trip_end is None else len(records) // 2,
        "kept": [column.name for column in records.kept],
        "start": start,
        "end": end,
        **{key: value for key, value in report.items() if key != "preview"},
    }


def _summary(records: Records, facts: dict[str, Any]) -> str:
    ends = 2 if facts["trips"] else 1
    counts = {
        "Rows read": facts["rows_read"] // ends,
        **{f"Dropped, {reason}": count // ends for reason, count in facts["dropped"].items()},
        **({"Trips": facts["trips"]} if facts["trips"] else {}),
        "Records": facts["records"],
        records.unit.capitalize(): facts["users"],
    }
    lines = {label: f"{count:,}" for label, count in counts.items()}
    lines["Period"] = f"{facts['start']} to {facts['end']}"
    lines["Columns"] = ", ".join(f"{role} = {column!r}" for role, column in facts["used"].items())
    if records.kept:
        lines["Kept"] = ", ".join(map(repr, facts["kept"]))
    width = max(map(len, lines))
    return "\n".join([records.name, *(f"  {key:<{width}}  {text}" for key, text in lines.items())])
