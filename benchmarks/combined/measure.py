"""Measures the combined attack, with default settings and without the truth.

python benchmarks/combined/measure.py DATA_FOLDER FITTED_FOLDER

FITTED_FOLDER is what fit.py wrote. Each file is linked twice, and the link of a real person in A is
taken from the run whose weights were fitted on the other half of the people.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import people

import linkcore
from linkcore.io.samples import PAIRS
from linkcore.linkage.attacks import PAPER_ATTACKS
from linkcore.linkage.combined.attack import combined
from linkcore.linkage.combined.network import load_weights
from linkcore.linkage.settings import LinkSettings
from linkcore.release.settings import RiskSettings
from linkcore.risk.simulated import simulate_second_file
from linkcore.simulation.pure_model import simulate_pure_model


def held_out(study, folds, fitted):
    runs = [
        combined(study.a, study.b, LinkSettings(), load_weights(fitted / f"fold{k}.npz"))
        for k in (0, 1)
    ]
    columns = {
        name: np.concatenate([getattr(run, name)[folds[run.a] != k] for k, run in enumerate(runs)])
        for name in ("a", "b", "score", "eccentricity", "probability")
    }
    order = np.argsort(-columns["probability"], kind="stable")
    return replace(runs[0], **{name: column[order] for name, column in columns.items()})


def row(name, study, linkage):
    sure = linkage.probability > 0.9
    figures = {"files": name, "people in A": study.a.people, "true pairs": len(study.truth)}
    figures |= {"sum of p": round(linkage.probability.sum(), 1), "p > 0.9": int(sure.sum())}
    if len(study.truth):
        found = linkcore.evaluate(linkage, study.truth)
        paper = [
            linkcore.evaluate(linkcore.link(study.a, study.b, a), study.truth)
            for a in PAPER_ATTACKS
        ]
        figures |= {
            "of those right": f"{found.right[sure].mean():.0%}",
            "correct": found.correct,
            "at 90%": found.correct_at_precision(0.9),
            "best of four": max(each.correct for each in paper),
            "overlap": round(linkage.model.overlap),
        }
    return figures


def cases(data):
    for name, study in data.pairs.items():
        yield name, study, data.folds(study.a)
    for name in people.CLOSED_PAIRS:
        study = data.pairs[name]
        one, other = np.array_split(np.random.default_rng(0).permutation(len(study.truth)), 2)
        a, b = people.only(study.a, study.truth.a[one]), people.only(study.b, study.truth.b[other])
        yield f"{name}, crossed halves", people.with_files(study, a, b), data.folds(a)
    for name, records in data.singles.items():
        cuts = {
            "each person's halves": people.earlier_half(records),
            "halves of the period": records.time_us < np.median(records.time_us),
        }
        for cut, earlier in cuts.items():
            study = people.split(records, earlier)
            yield (
                f"{name}, {cut}",
                study,
                data.folds(records)[np.isin(records.user_ids, study.a.user_ids)],
            )
        known = simulate_second_file(records, "other_period", RiskSettings())
        folds = data.folds(records)[np.isin(records.user_ids, known.a.user_ids)]
        yield f"{name}, halves set far apart", known, folds
    for name in PAIRS:
        yield f"sample {name}", linkcore.load_sample(name), None
    yield (
        "pure model",
        simulate_pure_model(500, places=100, time_bins=200, rate=0.002, p1=0.3, p2=0.2),
        None,
    )


if __name__ == "__main__":
    fitted, rows = Path(sys.argv[2]), []
    for name, study, folds in cases(people.load(Path(sys.argv[1]))):
        if folds is None:
            linkage = combined(
                study.a, study.b, LinkSettings(), load_weights(fitted / "weights.npz")
            )
        else:
            linkage = held_out(study, folds, fitted)
        rows.append(row(name, study, linkage))
    table = pd.DataFrame(rows, dtype=object).fillna("").set_index("files")
    print(table.to_string())
    print("At 90% precision, summed:", table.loc[list(people.CLOSED_PAIRS), "at 90%"].sum())
