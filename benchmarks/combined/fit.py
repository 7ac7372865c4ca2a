"""Fits the combined attack's weights.

python benchmarks/combined/fit.py DATA_FOLDER OUT_FOLDER

Writes weights.npz, fitted on everyone, which is the file that ships. For measuring, it also writes
fold0.npz and fold1.npz, each fitted on one half of the real people.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import exercises
import numpy as np
import people
from learner import Learner
from scipy.special import expit

from linkcore.linkage.combined.adaptation import form_opinion
from linkcore.linkage.combined.features import Candidates, describe_candidates
from linkcore.linkage.combined.network import Network, Weights
from linkcore.linkage.combined.traces import trace_pair
from linkcore.linkage.engine.beliefs import believe

EXERCISES = 704
KINDS = ("two", "one", "town", "two", "one", "pure", "two", "one", "town", "one", "pure")
SYNTHETIC = -1


@dataclass(frozen=True)
class Exercise:
    found: Candidates
    true: np.ndarray
    fold: int


def make_exercise(data: people.RealData, number: int) -> Exercise:
    rng, fold, kind = np.random.default_rng(number), number % 2, KINDS[number // 2 % len(KINDS)]
    if kind in ("town", "pure"):
        study, fold = (exercises.town if kind == "town" else exercises.pure_model)(rng), SYNTHETIC
    else:
        study = (exercises.two_services if kind == "two" else exercises.one_service)(
            data, fold, rng
        )
    found = describe_candidates(trace_pair(study.a, study.b, 0), int(rng.integers(8, 22)))
    width = study.b.people
    return Exercise(
        found, np.isin(found.a * width + found.b, study.truth.a * width + study.truth.b), fold
    )


def fit_network(inputs, labels, log_odds_of, widths, epochs) -> Network:
    """`log_odds_of(i, outputs)` turns the network's outputs for exercise i into log-odds."""
    rng = np.random.default_rng(0)
    learner = Learner(
        np.concatenate([x[::50] for x in inputs]), widths, rng, decay=0.3, dropout=0.03
    )
    for epoch in range(epochs):
        if epoch < 3 or epoch % 2:
            network = learner.network
            outputs = [network(x) for x in inputs]
            log_odds = [log_odds_of(i, output) for i, output in enumerate(outputs)]
        drawn = []
        for x, label, output, odds in zip(inputs, labels, outputs, log_odds, strict=True):
            # Pairs that are already judged well are drawn less often, and weigh more when they are.
            chance = np.where(
                label, np.clip(6 * expit(-odds), 0.3, 1), np.clip(8 * expit(odds), 0.01, 1)
            )
            rows = rng.random(len(chance)) < chance
            # Small files, such as those of GPS tracks, would otherwise be drowned by large ones.
            stress = np.clip(np.sqrt(10_000 / len(label)), 0.7, 3)
            drawn.append((x[rows], (odds - output)[rows], label[rows], stress / chance[rows]))
        rate = 4e-3 * (1 - epoch / epochs) ** 1.5 * (1 if epoch else 0.5)
        learner.train(*map(np.concatenate, zip(*drawn, strict=True)), rate)
    return learner.network


def fit_weights(work: list[Exercise]) -> Weights:
    def believed(i, log_ratio):
        found, true = work[i].found, work[i].true
        # Some overlap is always assumed, so that files of strangers teach what a near miss is.
        overlap = max(true.sum(), 0.05 * min(found.people))
        return believe(log_ratio, found.a, found.b, found.people, overlap).log_odds

    features, labels = [each.found.features for each in work], [each.true for each in work]
    general = fit_network(features, labels, believed, (80, 40), 11)

    taught = [(each, form_opinion(each.found, general(each.found.features))) for each in work]
    taught = [(each, opinion) for each, opinion in taught if opinion.trust > 0]
    adapting = fit_network(
        [
            np.hstack([each.found.features[o.rows], o.lessons], dtype=np.float16)
            for each, o in taught
        ],
        [each.true[opinion.rows] for each, opinion in taught],
        lambda i, change: taught[i][1].log_odds + change,
        (32, 16),
        6,
    )
    return Weights(general, adapting)


if __name__ == "__main__":
    data, out = people.load(Path(sys.argv[1])), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    work = [make_exercise(data, number) for number in range(EXERCISES)]
    work = [each for each in work if len(each.true)]
    fit_weights(work).save(out / "weights.npz")
    for fold in (0, 1):
        own = [each for each in work if each.fold in (fold, SYNTHETIC)]
        fit_weights(own).save(out / f"fold{fold}.npz")
