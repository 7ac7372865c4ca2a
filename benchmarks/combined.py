"""Measures the combined attack, with default settings and without the truth.

python -m benchmarks.combined DATA --fitted FITTED

FITTED is what training.fit_combined wrote. A file whose people were fitted on is linked twice, and
each person's link is taken from the run whose weights were fitted on the other half of the people.
Without FITTED, the shipped weights are used throughout.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import linkcore
from linkcore.io.samples import PAIRS
from linkcore.linkage.attacks import PAPER_ATTACKS
from linkcore.linkage.combined.attack import combined
from linkcore.linkage.combined.weights import load_weights
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.build import take_rows
from linkcore.records.study import Truth
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.sites import simulate_building, simulate_crowd
from training.changes import blur, by_ids, gather, only, position_in_trace, split, with_files
from training.data import CLOSED_PAIRS, FOLDS, NEW_YORK, Pair, RealData, load, read_pair
from training.simulated_pairs import at_random
from training.stand_ins import add_data_arguments, data_folder

Case = tuple[str, Pair, np.ndarray | None]
"""A name, the files, and the fold of each person of A if any of them were fitted on."""


def check_ins(data: RealData, folder: Path) -> Iterator[Case]:
    for name, pair in {**data.pairs, "fs_tw_clock": read_pair(folder / "fs_tw_clock")}.items():
        yield name, pair, data.folds(pair.a)
    for name in CLOSED_PAIRS:
        pair = data.pairs[name]
        one, other = np.array_split(np.random.default_rng(0).permutation(len(pair.true_a)), 2)
        a, b = only(pair.a, pair.true_a[one]), only(pair.b, pair.true_b[other])
        yield f"{name}, no one in both", with_files(pair, a, b), data.folds(a)


def periods(data: RealData, folder: Path) -> Iterator[Case]:
    files = {
        NEW_YORK: data.new_york,
        "fs": data.pairs["fs_tw"].a,
        "fb": data.pairs["fb_tw"].a,
        "tw": data.pairs["fb_tw"].b,
        "geolife": linkcore.read(folder / "geolife.parquet"),
    }
    for name, records in files.items():
        cuts = {
            "halves of the period": records.time_us < np.median(records.time_us),
            "each person's halves": position_in_trace(records) < 0.5,
        }
        for cut, earlier in cuts.items():
            pair = split(records, earlier)
            folds = data.folds(records)[np.isin(records.user_ids, pair.a.user_ids)]
            yield f"{name}, {cut}", pair, None if name == "geolife" else folds


def tracks(data: RealData, folder: Path) -> Iterator[Case]:
    """Two files with no fix in common. The second is off by 100 m and 30 s."""
    for name, shares in (
        ("cabs", (0.99, 0.01)),
        ("cabs", (0.2, 0.02)),
        ("cabs", (0.05, 0.05)),
        ("geolife", (0.2, 0.02)),
    ):
        records, rng = linkcore.read(folder / f"{name}.parquet"), np.random.default_rng(1)
        drawn = rng.random(len(records))
        a, b = take_rows(records, drawn < shares[0]), take_rows(records, drawn >= 1 - shares[1])
        pair = by_ids(a, blur(b, rng, 100, 0.5))
        yield f"{name}, {shares[0]:.0%} and {shares[1]:.0%} of fixes", pair, None


def simulated(people: int) -> Iterator[Case]:
    studies = {
        **{f"sample {name}": linkcore.load_sample(name) for name in PAIRS if people > 100},
        "fleet": simulate_fleet(people),
        "phones": simulate_phones(people),
        "building": simulate_building(people),
        "crowd": simulate_crowd(people),
        "crowd, no one in both": simulate_crowd(10 * people, overlap=0),
    }
    yield from ((name, Pair.of(study), None) for name, study in studies.items())
    rng = np.random.default_rng(0)
    strangers = at_random(10 * people, 3, 20_000, 168, rng)
    yield "strangers who all pass one spot", gather(strangers, rng, 1, 0, 10), None


def link(pair: Pair, folds: np.ndarray | None, fitted: Path | None) -> Linkage:
    if folds is None or fitted is None:
        return linkcore.link(pair.a, pair.b)
    weights = (load_weights(fitted / f"combined_{k}.npz") for k in FOLDS)
    runs = [combined(pair.a, pair.b, LinkSettings(), each) for each in weights]
    columns = {
        name: np.concatenate([getattr(run, name)[folds[run.a] != k] for k, run in enumerate(runs)])
        for name in ("a", "b", "score", "eccentricity", "probability")
    }
    order = np.argsort(-columns["probability"], kind="stable")
    return replace(runs[0], **{name: column[order] for name, column in columns.items()})


def measure(name: str, pair: Pair, linkage: Linkage) -> dict[str, object]:
    truth, sure = Truth(pair.true_a, pair.true_b), linkage.probability > 0.9
    row = {"files": name, "people in A": pair.a.people, "true pairs": len(truth)}
    if len(truth):
        found = linkcore.evaluate(linkage, truth)
        paper = [linkcore.evaluate(linkcore.link(pair.a, pair.b, a), truth) for a in PAPER_ATTACKS]
        row |= {
            "paper's best": max(each.correct_at_precision(0.9) for each in paper),
            "at 90%": found.correct_at_precision(0.9),
            "correct": found.correct,
            "right above 0.9": f"{found.right[sure].sum()} of {sure.sum()}",
        }
    return row | {"expected": round(linkage.expected_correct, 1)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the combined attack.")
    add_data_arguments(parser)
    parser.add_argument("--fitted", type=Path, help="the folder with each fold's weights")
    args = parser.parse_args(arguments)
    with data_folder(args) as folder:
        data = load(folder)
        cases = [case for kind in (check_ins, periods, tracks) for case in kind(data, folder)]
    cases += simulated(10 if args.tiny else 500)
    rows = [measure(name, pair, link(pair, folds, args.fitted)) for name, pair, folds in cases]
    table = pd.DataFrame(rows, dtype=object).fillna("").set_index("files")
    print(table.to_string())
    print("At 90% precision, summed:", table.loc[list(CLOSED_PAIRS), "at 90%"].sum())


if __name__ == "__main__":
    main()
