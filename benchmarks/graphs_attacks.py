"""Unique graphs, and how well each kernel recognises people, on real files.

python -m benchmarks.graphs_attacks DATA --fitted FITTED

FITTED is what training.fit_profile wrote. Each person's rank under `profile` then comes from the
weights that were fitted on the other half of the people. Without it, the shipped weights are used.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import linkcore
from linkcore.core.arrays import Ints
from linkcore.graphs.identity.identifiability import measure_identifiability
from linkcore.graphs.matching.kernels import PROFILE
from linkcore.graphs.matching.ranking import Ranks, true_ranks
from linkcore.graphs.matching.threat import PrivacyLoss, measure_privacy_loss, split_threat
from linkcore.graphs.networks import GraphSettings
from linkcore.graphs.profile.attack import compare_profiles
from linkcore.graphs.profile.weights import load_profile_weights
from linkcore.graphs.visits import find_walks
from linkcore.records.table import Records
from training.data import FOLDS, NO_FOLD, load
from training.stand_ins import add_data_arguments, data_folder

FILES = (
    ("foursquare_nyc.parquet", "place"),
    ("geolife.parquet", None),
    ("fb_tw/a.parquet", None),
    ("fb_tw/b.parquet", None),
)
CELL_M = 500


def held_out(loss: PrivacyLoss, folds: Ints, fitted: Path, seed: int) -> Ranks:
    truth, runs = loss.threat.truth, []
    for fold in FOLDS:
        weights = load_profile_weights(fitted / f"profile_{fold}.npz")
        unseen = folds[truth.a] != fold
        similarity = compare_profiles(loss.hidden, loss.known, seed, weights)
        runs.append(true_ranks(similarity, truth.b[unseen], truth.a[unseen]))
    columns = zip(*((run.ahead, run.tied, run.rival) for run in runs), strict=True)
    return Ranks(*map(np.concatenate, columns), len(loss.known))


def report(records: Records, folds: Ints, fitted: Path | None, seeds: range) -> float:
    """Print the tables, and return `profile`'s top 10 as a multiple of the best kernel's."""
    curves = measure_identifiability(find_walks(records, CELL_M), 20).to_frame()
    unique = curves.pivot_table("unique", "directed", "n").astype(int)
    print(unique.filter([3, 4, 5, 6, 8, 10, 15, 20]).to_string())

    tables = []
    for seed in seeds:
        threat = split_threat(records, CELL_M, seed)
        loss = measure_privacy_loss(threat, GraphSettings(), seed=seed, use_grakel=False)
        if fitted and (folds != NO_FOLD).any():
            loss = replace(loss, ranks=loss.ranks | {PROFILE: held_out(loss, folds, fitted, seed)})
        tables.append(pd.DataFrame(loss.summaries() | {"random": loss.uninformed.summary()}).T)
    table = pd.concat(tables).groupby(level=0, sort=False).mean()
    print(table.round(4).to_string())
    gain = table["top10"][PROFILE] / table["top10"].drop([PROFILE, "random"]).max()
    print(f"profile puts {gain:.2f} times as many in the top 10 as the best kernel")
    return float(gain)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the attacks on mobility graphs.")
    add_data_arguments(parser)
    parser.add_argument("--fitted", type=Path, help="the folder with each fold's weights")
    args, gains = parser.parse_args(arguments), []
    with data_folder(args) as folder:
        data = load(folder)
        for name, place_col in FILES:
            records = linkcore.read(folder / name, place_col=place_col)
            print(f"\n{name}, {records.people:,} people, by {place_col or f'{CELL_M} m cell'}")
            folds = data.folds(linkcore.read(folder / name))
            gains.append(report(records, folds, args.fitted, range(1 if args.tiny else 10)))
    print(f"\nMean multiple: {np.mean(gains):.2f}")


if __name__ == "__main__":
    main()
