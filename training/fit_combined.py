"""Fits the combined attack's weights.

python -m training.fit_combined DATA OUT

Writes combined.npz, fitted on everyone, which is the file that ships. For measuring, it also writes
combined_0.npz and combined_1.npz, each fitted on one half of the real people.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from linkcore.core.arrays import Flags, Floats, Ints, pairs_in
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.errors import SettingsError
from linkcore.core.network import Network
from linkcore.core.runs import starts_of
from linkcore.linkage.combined.adaptation import adapt_to_files, corrected_log_odds
from linkcore.linkage.combined.candidates import find_candidates
from linkcore.linkage.combined.events.model import EventModel, EventRows, EventSampler, corrections
from linkcore.linkage.combined.features import FeatureBuilder
from linkcore.linkage.combined.scoring import Candidates, corrected, prune
from linkcore.linkage.combined.traces import trace_pair
from linkcore.linkage.combined.weights import Weights
from linkcore.linkage.engine.beliefs import propagate_beliefs
from training import real_pairs, simulated_pairs
from training.changes import Rng
from training.data import FOLDS, NO_FOLD, RealData, load, weights_to_fit
from training.learning import PairLearner, Targets, fit_event_model

PAIRS = 506
REAL = (*[real_pairs.two_services] * 7, *[real_pairs.one_service] * 6)
SIMULATED = (
    *[simulated_pairs.town, simulated_pairs.fleet] * 2,
    simulated_pairs.fleet,
    simulated_pairs.pure_model,
    simulated_pairs.phones,
    simulated_pairs.volunteer_study,
    simulated_pairs.site,
    simulated_pairs.strangers,
)
"""The generators of training pairs. Each is used as often as it is listed."""
_JITTER_SCALES = {real_pairs.two_services: 1.0, real_pairs.one_service: 0.3}
"""Generators with fewer real people need more jitter, or the networks would memorise them."""
_MOST_CANDIDATES = 30_000
_REAL_EVENT_PAIRS, _SIMULATED_EVENT_PAIRS = 900, 600
"""The most candidate pairs that the event networks learn from, for each pair of files."""


@dataclass(frozen=True)
class TrainingPair:
    """The candidates and features of two files, with the true pairs."""

    builder: FeatureBuilder
    found: Candidates
    true_pairs: tuple[Ints, Ints]
    fold: int
    jitter_scale: float

    @property
    def is_true(self) -> Flags:
        return pairs_in((self.found.a, self.found.b), self.true_pairs)

    def log_odds(self, log_ratio: Floats) -> Floats:
        """Assumes an overlap of at least 5%, so that unrelated files give hard negatives."""
        found = self.found
        overlap = max(self.is_true.sum(), 0.05 * min(found.people))
        return propagate_beliefs(log_ratio, found.a, found.b, found.people, overlap).log_odds

    @property
    def weight(self) -> float:
        """Small files weigh more, or large ones would dominate the loss."""
        return float(np.clip(np.sqrt(500 / min(self.found.people)), 0.7, 2))


def make_pair(data: RealData, number: int, most_people: int) -> TrainingPair | None:
    """None if the settings that were drawn leave nothing to compare."""
    rng, (turn, fold) = np.random.default_rng(number), divmod(number, len(FOLDS))
    kind = turn % (len(REAL) + len(SIMULATED))
    with suppress(SettingsError):
        if kind < len(REAL):
            pair, jitter_scale = REAL[kind](data, fold, rng), _JITTER_SCALES[REAL[kind]]
        else:
            pair, fold, jitter_scale = SIMULATED[kind - len(REAL)](rng, most_people), NO_FOLD, 0.0
        if not (len(pair.a) and len(pair.b)):
            return None
        traces = trace_pair(pair.a, pair.b, 0)
        most = np.clip(rng.integers(8, 30), 4, max(_MOST_CANDIDATES // sum(traces.people), 4))
        a, b, _ = find_candidates(traces, int(most))
        if len(a):
            builder = FeatureBuilder.of(traces)
            features = builder.features(a, b).astype(np.float16)
            found = Candidates(a, b, features, np.zeros(len(a)), traces.people)
            return TrainingPair(builder, found, (pair.true_a, pair.true_b), fold, jitter_scale)
    return None


def _chance_of_drawing(is_true: Flags, log_odds: Floats) -> Floats:
    """Importance sampling: pairs that are already classified well are drawn less often."""
    return np.where(
        is_true, np.clip(6 * expit(-log_odds), 0.2, 1), np.clip(8 * expit(log_odds), 0.01, 1)
    )


def fit_pair_network(
    pairs: Sequence[TrainingPair],
    inputs: Sequence[Floats],
    log_odds_of: Callable[[int, Floats], Floats],
    hidden: tuple[int, ...],
    jitter: float,
    passes: int,
    rng: Rng,
) -> Network:
    """`log_odds_of(i, outputs)` turns the network's outputs for `pairs[i]` into log-odds."""
    learner = PairLearner(np.concatenate([x[::50] for x in inputs]), hidden, jitter, rng)
    answers = [each.is_true for each in pairs]
    for done in range(passes):
        # The log-odds change slowly after the first passes, and are costly to compute.
        if done < 3 or done % 2:
            network = learner.network
            outputs = [network(x)[:, 0] for x in inputs]
            log_odds = [log_odds_of(i, output) for i, output in enumerate(outputs)]
        drawn = []
        for i, is_true in enumerate(answers):
            chance = _chance_of_drawing(is_true, log_odds[i])
            rows = rng.random(len(chance)) < chance
            columns = inputs[i], log_odds[i] - outputs[i], is_true, pairs[i].weight / chance
            jitter_scale = np.full(rows.sum(), pairs[i].jitter_scale, np.float32)
            drawn.append([*(column[rows] for column in columns), jitter_scale])
        features, *targets = map(np.concatenate, zip(*drawn, strict=True))
        rate = 4e-3 * (1 - done / passes) ** 1.5 * (1 if done else 0.5)
        learner.one_pass(features, Targets(*targets), rate)
    return learner.network


def fit_events(
    pairs: Sequence[TrainingPair], doubtful: Sequence[np.ndarray], rng: Rng
) -> EventModel:
    drawn = []
    for each, rows in zip(pairs, doubtful, strict=True):
        found, is_true = each.found, each.is_true[rows]
        log_odds = each.log_odds(found.log_ratio)[rows]
        chance = np.maximum(_chance_of_drawing(is_true, log_odds), 0.04)
        most = _SIMULATED_EVENT_PAIRS if each.fold == NO_FOLD else _REAL_EVENT_PAIRS
        chance *= min(most / max(chance.sum(), 1), 1)
        kept = rng.random(len(rows)) < chance
        if kept.any():
            some = found.take(rows[kept])
            events = EventSampler.of(each.builder, some.a, some.b).rows(some.a, some.b)
            of_events = np.diff(events.starts), events.features.astype(np.float16), events.weights
            targets = log_odds[kept], is_true[kept], each.weight / chance[kept]
            jitter_scale = np.full(len(some), each.jitter_scale, np.float32)
            drawn.append([*of_events, some.log_ratio, *targets, jitter_scale])
    sizes, features, weights, log_ratio, *columns = map(np.concatenate, zip(*drawn, strict=True))
    del drawn
    everything = EventRows(starts_of(sizes), features, weights)
    return fit_event_model(everything, log_ratio, Targets(*columns), rng)


def fit_first_stage(pairs: Sequence[TrainingPair], rng: Rng) -> Network:
    features = [each.found.features for each in pairs]
    return fit_pair_network(
        pairs,
        features,
        lambda i, x: pairs[i].log_odds(x),
        hidden=(80, 40),
        jitter=0.3,
        passes=10,
        rng=rng,
    )


def pruned(
    pairs: Sequence[TrainingPair], pair: Network
) -> tuple[list[TrainingPair], list[np.ndarray]]:
    plausible, doubtful = [], []
    for each in pairs:
        found = replace(each.found, log_ratio=pair(each.found.features)[:, 0])
        found, rows = prune(found, found.log_odds_at_wide_overlap())
        plausible.append(replace(each, found=found))
        doubtful.append(rows)
    return plausible, doubtful


def with_corrections(each: TrainingPair, rows: np.ndarray, events: EventModel) -> TrainingPair:
    some = each.found.take(rows)
    change = corrections(each.builder, events, some.a, some.b, some.log_ratio)
    return replace(each, found=corrected(each.found, rows, change))


def fit_adapting_network(pairs: Sequence[TrainingPair], rng: Rng) -> Network:
    formed = [(each, adapt_to_files(each.found)) for each in pairs]
    pairs, adaptations = zip(
        *((each, adaptation) for each, adaptation in formed if adaptation.trust), strict=True
    )
    inputs = [
        np.hstack([each.found.features, a.features])
        for each, a in zip(pairs, adaptations, strict=True)
    ]
    return fit_pair_network(
        pairs,
        inputs,
        lambda i, x: corrected_log_odds(pairs[i].found, x),
        hidden=(32, 16),
        jitter=0.15,
        passes=8,
        rng=rng,
    )


@on_one_blas_thread
def fit_weights(pairs: Sequence[TrainingPair]) -> Weights:
    """Fit the networks in turn, each on the errors that the earlier ones leave."""
    rng = np.random.default_rng(0)
    pair = fit_first_stage(pairs, rng)
    pairs, doubtful = pruned(pairs, pair)
    events = fit_events(pairs, doubtful, rng)
    pairs = [
        with_corrections(each, rows, events) for each, rows in zip(pairs, doubtful, strict=True)
    ]
    return Weights(pair, events, fit_adapting_network(pairs, np.random.default_rng(1)))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Fit the combined attack's weights.")
    parser.add_argument("data", type=Path, help="the folder that training.prepare wrote")
    parser.add_argument("out", type=Path)
    parser.add_argument("--pairs", type=int, default=PAIRS, help="training pairs of files")
    parser.add_argument("--most-people", type=int, default=3000, help="in a simulated file")
    args, start = parser.parse_args(arguments), time.monotonic()
    data = load(args.data)
    pairs = [each for n in range(args.pairs) if (each := make_pair(data, n, args.most_people))]
    args.out.mkdir(parents=True, exist_ok=True)
    for name, folds in weights_to_fit("combined"):
        print(f"{time.monotonic() - start:5.0f} s: fitting {name}", flush=True)
        own = [each for each in pairs if each.fold in (*folds, NO_FOLD)]
        fit_weights(own).save(args.out / name)


if __name__ == "__main__":
    main()
