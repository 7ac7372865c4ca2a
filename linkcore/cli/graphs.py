"""`linkcore graphs`: how far the shape of a routine identifies people."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING, Any

from linkcore.cli.options import (
    Commands,
    add_cell_size,
    add_command,
    add_seed,
    given,
)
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
    from linkcore.graphs.analysis import GraphAnalysis

_HEADINGS = {
    "top1": "first",
    "top10": "top 10",
    "mean_rank": "mean rank",
    "median_rank": "median rank",
    "mean": "mean loss",
    "median": "median loss",
}
_NUMBERS = {
    "--max-n": (int, "N", "places at which the identifiability curves end (default: 25)"),
    "--top-n": (int, "N", "places in the graphs that the kernels compare (default: 200)"),
    "--drop-share": (float, "S", "share of edges that the kernels lose, lightest first (0 to 1)"),
}


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands, "graphs", "measure how far the shape of a routine identifies people"
    )
    parser.add_argument("file", metavar="FILE", help="file or folder")
    parser.add_argument(
        "b", metavar="B", nargs="?", help="with --truth, rank this file against FILE: no cutting"
    )
    add_truth_options(parser, "who in FILE is who in B")
    add_cell_size(parser)
    for flag, (kind, metavar, meaning) in _NUMBERS.items():
        parser.add_argument(flag, type=kind, metavar=metavar, help=meaning)
    parser.add_argument(
        "--kernel",
        action="append",
        dest="kernels",
        metavar="NAME",
        help="degree, weighted-degree, wl, sp, deep-wl, deep-sp or profile; repeat for several "
        "(default: all)",
    )
    for flag, name, what in (
        ("--undirected", "directed", "direction"),
        ("--no-labels", "labelled", "frequency labels"),
    ):
        parser.add_argument(
            flag, dest=name, action="store_false", help=f"hide {what} from the kernels"
        )
    parser.add_argument("--out", metavar="FILE", help="write each person's privacy loss as CSV")
    add_seed(parser, "decides where each person's period is cut in two")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.graphs.analysis import analyse_graphs
    from linkcore.io.write import write_table

    if (args.b is None) != (args.truth is None):
        raise SettingsError("To rank one file against another, give both files and --truth.")
    records = read_file(args.file, args)
    names = "cell_m", "max_n", "top_n", "drop_share", "seed", "kernels", "directed", "labelled"
    options = given(args, *names)
    if args.b is not None:
        options["second"] = read_file(args.b, for_second_file(args))
        options["truth"] = read_true_pairs(args, records, options["second"])
    analysis = analyse_graphs(records, **options)
    print_notices(analysis.notices)
    if args.out:
        inputs = args.file, args.b, args.truth, args.towers
        write_table(analysis.privacy_loss.to_frame(), args.out, inputs)
    print(json.dumps(_figures(analysis)) if args.json else _summary(analysis))
    return 0


def _figures(analysis: GraphAnalysis) -> dict[str, Any]:
    curves = analysis.identifiability
    kinds = {"directed": True, "undirected": False}
    return {
        "users": curves.people,
        "identifiability": curves.to_frame().to_dict("records"),
        "all_unique_at": {kind: curves.all_unique_at(flag) for kind, flag in kinds.items()},
        "bound": {kind: curves.bound(flag) for kind, flag in kinds.items()},
        "privacy_loss": analysis.privacy_loss.summaries(),
        "by_grakel": list(analysis.privacy_loss.by_grakel),
        "random_ranking": analysis.privacy_loss.uninformed.summary(),
        "statistics": analysis.statistics.summary(),
    }


def _summary(analysis: GraphAnalysis) -> str:
    import pandas as pd

    curves, loss = analysis.identifiability, analysis.privacy_loss
    shown = sorted({n for n in (3, 4, 5, 6, 8, 10, 15, 20) if n < curves.max_n} | {curves.max_n})
    lines = [f"People whose top-N graph is unique, of {curves.people:,}:"]
    lines.append("N".ljust(11) + "".join(f"{n:>8}" for n in shown) + "   all unique at   bound")
    for kind, directed in ("directed", True), ("undirected", False):
        counts = "".join(f"{curves.at(n, directed).unique:>8,}" for n in shown)
        everyone = curves.all_unique_at(directed) or f"not by {curves.max_n}"
        lines.append(f"{kind:<11}{counts}{everyone:>16}{curves.bound(directed):>8}")

    table = pd.DataFrame(loss.summaries() | {"random ranking": loss.uninformed.summary()}).T
    shares: Any = dict.fromkeys(("first", "top 10"), "{:.1%}".format)
    lines += ["", f"The right person's rank among {len(loss.known):,}, and privacy loss:"]
    table = table.rename(columns=_HEADINGS)
    return "\n".join([*lines, table.to_string(formatters=shares, float_format="{:z,.2f}".format)])
