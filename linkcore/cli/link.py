"""`linkcore link`: link the people of two files."""

from __future__ import annotations

import argparse
import json
import math
from typing import TYPE_CHECKING, Any

from linkcore.cli.options import (
    Commands,
    add_cell_size,
    add_command,
    add_scheduler,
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
    from linkcore.linkage.evaluation import Evaluation
    from linkcore.linkage.result import Linkage

_TUNING = {
    "p1": (float, "poisson: chance that A records a visit (default: estimated)"),
    "p2": (float, "poisson: chance that B records a visit (default: estimated)"),
    "rate": (float, "poisson: the rate of every bin (default: estimated for each place)"),
    "terms": (int, "poisson: cut the series off after this many terms (default: exact)"),
    "alpha": (float, "wyci: visits added to every place (default: 0.01)"),
    "n0": (float, "nflx: visits that multiply a place's weight by e (default: 1000)"),
    "tau_hours": (float, "nflx: gap that divides a place's weight by e (default: 168)"),
}
_BINS = ("cell_m", "time_bins", "window_min")
_SETTINGS = ("attack", "seed", "count_repeats", "align_clocks", "exact", *_BINS, *_TUNING)


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "link", "link the people of two files")
    parser.add_argument("a", metavar="A", help="first file or folder")
    parser.add_argument("b", metavar="B", help="second file or folder")
    parser.add_argument(
        "--attack", metavar="NAME", help="combined (the default), poisson, hist, wyci or nflx"
    )
    add_truth_options(parser, "true pairs, to count the links against")
    add_cell_size(parser)
    time = parser.add_mutually_exclusive_group()
    time.add_argument("--time-bins", type=int, metavar="N", help="number of time bins")
    time.add_argument("--window-min", type=float, metavar="W", help="their length (default: 60)")
    parser.add_argument(
        "--eccentricity", type=float, metavar="E", help="keep links with this margin or more"
    )
    parser.add_argument("--out", metavar="FILE", help="write the links as CSV")
    add_seed(parser, "settles ties")
    add_scheduler(parser)
    tuning = parser.add_argument_group(
        "the paper's attacks", "The combined attack has no settings."
    )
    tuning.add_argument(
        "--count-repeats", action="store_true", help="count every record in a bin, not one a person"
    )
    tuning.add_argument(
        "--align-clocks", action="store_true", help="correct an offset between the clocks first"
    )
    tuning.add_argument(
        "--exact", action="store_true", help="prove the matching the best, even on very large files"
    )
    for name, (kind, meaning) in _TUNING.items():
        tuning.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="X", help=meaning)
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from linkcore.api import link
    from linkcore.core.cluster import on_cluster
    from linkcore.io.write import write_table
    from linkcore.linkage.evaluation import evaluate
    from linkcore.records.pairing import pair_notices

    if args.eccentricity is not None and math.isnan(args.eccentricity):
        raise SettingsError("The eccentricity must be a number.")
    a, b = read_file(args.a, args), read_file(args.b, for_second_file(args))
    print_notices(pair_notices(a, b))
    truth = read_true_pairs(args, a, b)
    with on_cluster(args.scheduler):
        linkage = link(a, b, **given(args, *_SETTINGS))
    if linkage.clock:
        print_notices([f"{linkage.clock} The times were corrected."])
    if linkage.attack == "combined" and any(getattr(args, name) for name in _BINS):
        print_notices(["The combined attack uses every scale, so the size of bins is ignored."])
    if args.eccentricity is not None:
        linkage = linkage.at_least(args.eccentricity)
    if args.out:
        write_table(linkage.to_frame(), args.out, (args.a, args.b, args.truth, args.towers))
    evaluation = None if truth is None else evaluate(linkage, truth)
    if evaluation and evaluation.doubt:
        print_notices([evaluation.doubt])
    figures = _figures(linkage, evaluation)
    print(json.dumps(figures) if args.json else _summary(figures))
    return 0


def _figures(linkage: Linkage, evaluation: Evaluation | None) -> dict[str, Any]:
    figures = {
        "attack": linkage.attack,
        "users_a": linkage.first.people,
        "users_b": linkage.second.people,
        "links": len(linkage),
        "shortfall": linkage.shortfall,
        "parameters": linkage.model.parameters,
    }
    if linkage.expected_correct is not None:
        figures["expected_correct"] = linkage.expected_correct
    if linkage.clock is not None:
        figures["clock_offset_hours"] = linkage.clock.hours
        figures["clock_summer_hours"] = linkage.clock.summer_hours
    if evaluation is None:
        return figures
    point = evaluation.at(-math.inf)
    return figures | {
        "true_pairs": point.true_pairs,
        "correct": point.correct,
        "correct_at_90_precision": evaluation.correct_at_precision(0.9),
        "unknown": int(evaluation.unknown.sum()),
        "checked": point.checked,
        "precision": point.precision if point.checked else None,
        "recall": point.recall,
        "chance": evaluation.chance,
    }


def _summary(figures: dict[str, Any]) -> str:
    lines = ["The {attack} attack made {links:,} links between {users_a:,} and {users_b:,} people."]
    if "expected_correct" in figures:
        lines.append("By its own probabilities, about {expected_correct:,.0f} of them are right.")
    if "correct" in figures:
        lines += [
            "{correct:,} of {true_pairs:,} people were linked correctly; "
            "guessing would link {chance:.2g}.",
            "{correct_at_90_precision:,} were linked at 90% precision.",
        ]
        if figures["unknown"]:
            lines.append(
                "The truth says nothing about {unknown:,} links, so more people may be linked. "
                "Precision was measured on {checked:,} links of people whom it lists."
            )
    elif "expected_correct" not in figures:
        lines.append("With no --truth, how many of them are right is not known.")
    if figures["shortfall"]:
        lines.append("The best possible matching scores at most {shortfall:,.3g} more in all.")
    parameters = [
        f"{name} = {value:{',.0f' if value >= 100 else '.3g'}}"
        for name, value in figures["parameters"].items()
    ]
    return "\n".join([line.format(**figures) for line in lines] + [", ".join(parameters)]).strip()
