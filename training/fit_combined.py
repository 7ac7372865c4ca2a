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
from linkcore.linkage.combined.adaptation import believed_again, form_opinion
from linkcore.linkage.combined.candidates import find_candidates
from linkcore.linkage.combined.events import EventModel, EventRows, EventSampler, corrections
from linkcore.linkage.combined.features import Describer
from linkcore.linkage.combined.traces import trace_pair
from linkcore.linkage.combined.weighing import Candidates, corrected, narrow
from linkcore.linkage.combined.weights import Weights
from linkcore.linkage.engine.beliefs import believe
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
"""The makers of training pairs, each as often as it is listed."""
_REUSE = {real_pairs.two_services: 1.0, real_pairs.one_service: 0.3}
"""The fewer people a maker has, the more jitter their features need. Simulations need none."""
_MOST_CANDIDATES = 30_000
_REAL_EVENT_PAIRS, _SIMULATED_EVENT_PAIRS = 900, 600
"""The most that the event networks learn from, for each pair of files."""


@dataclass(frozen=True)
class TrainingPair:
    """Two files as the attack sees them, with the answers."""

    describer: Describer
    found: Candidates
    true_pairs: tuple[Ints, Ints]
    fold: int
    reuse: float

    @property
    def is_true(self) -> Flags:
        return pairs_in((self.found.a, self.found.b), self.true_pairs)

    def log_odds(self, log_ratio: Floats) -> Floats:
        """Some overlap is always assumed, so that files of strangers show what a near miss is."""
        found = self.found
        overlap = max(self.is_true.sum(), 0.05 * min(found.people))
        return believe(log_ratio, found.a, found.b, found.people, overlap).log_odds

    @property
    def stress(self) -> float:
        """Small files would otherwise be drowned by large ones."""
        return float(np.clip(np.sqrt(500 / min(self.found.people)), 0.7, 2))


def make_pair(data: RealData, number: int, most_people: int) -> TrainingPair | None:
    """None if the settings that were drawn leave nothing to compare."""
    rng, (turn, fold) = np.random.default_rng(number), divmod(number, len(FOLDS))
    kind = turn % (len(REAL) + len(SIMULATED))
    with suppress(SettingsError):
        if kind < len(REAL):
            pair, reuse = REAL[kind](data, fold, rng), _REUSE[REAL[kind]]
        else:
            pair, fold, reuse = SIMULATED[kind - len(REAL)](rng, most_people), NO_FOLD, 0.0
        if not (len(pair.a) and len(pair.b)):
            return None
        traces = trace_pair(pair.a, pair.b, 0)
        most = np.clip(rng.integers(8, 30), 4, max(_MOST_CANDIDATES // sum(traces.people), 4))
        a, b, _ = find_candidates(traces, int(most))
        if len(a):
            describer = Describer.of(traces)
            features = describer.features(a, b).astype(np.float16)
            found = Candidates(a, b, features, np.zeros(len(a)), traces.people)
            return TrainingPair(describer, found, (pair.true_a, pair.true_b), fold, reuse)
    return None


def _chance_of_drawing(is_true: Flags, log_odds: Floats) -> Floats:
    """Pairs that are already judged well are drawn less often, and weigh more when they are."""
    return np.where(
        is_true, np.clip(6 * expit(-log_odds), 0.2, 1), np.clip(8 * expit(log_odds), 0.01, 1)
    )


def fit_pair_network(
    work: Sequence[TrainingPair],
    inputs: Sequence[Floats],
    log_odds_of: Callable[[int, Floats], Floats],
    hidden: tuple[int, ...],
    jitter: float,
    passes: int,
    rng: Rng,
) -> Network:
    """`log_odds_of(i, outputs)` turns the network's outputs for `work[i]` into log-odds."""
    learner = PairLearner(np.concatenate([x[::50] for x in inputs]), hidden, jitter, rng)
    answers = [each.is_true for each in work]
    for done in range(passes):
        if done < 3 or done % 2:
            network = learner.network
            outputs = [network(x)[:, 0] for x in inputs]
            log_odds = [log_odds_of(i, output) for i, output in enumerate(outputs)]
        drawn = []
        for i, is_true in enumerate(answers):
            chance = _chance_of_drawing(is_true, log_odds[i])
            rows = rng.random(len(chance)) < chance
            columns = inputs[i], log_odds[i] - outputs[i], is_true, work[i].stress / chance
            reuse = np.full(rows.sum(), work[i].reuse, np.float32)
            drawn.append([*(column[rows] for column in columns), reuse])
        features, *targets = map(np.concatenate, zip(*drawn, strict=True))
        rate = 4e-3 * (1 - done / passes) ** 1.5 * (1 if done else 0.5)
        learner.one_pass(features, Targets(*targets), rate)
    return learner.network


def fit_events(
    work: Sequence[TrainingPair], doubtful: Sequence[np.ndarray], rng: Rng
) -> EventModel:
    drawn = []
    for each, rows in zip(work, doubtful, strict=True):
        found, is_true = each.found, each.is_true[rows]
        log_odds = each.log_odds(found.log_ratio)[rows]
        chance = np.maximum(_chance_of_drawing(is_true, log_odds), 0.04)
        most = _SIMULATED_EVENT_PAIRS if each.fold == NO_FOLD else _REAL_EVENT_PAIRS
        chance *= min(most / max(chance.sum(), 1), 1)
        kept = rng.random(len(rows)) < chance
        if kept.any():
            some = found.take(rows[kept])
            events = EventSampler.of(each.describer, some.a, some.b).rows(some.a, some.b)
            of_events = np.diff(events.starts), events.features.astype(np.float16), events.weights
            targets = log_odds[kept], is_true[kept], each.stress / chance[kept]
            reuse = np.full(len(some), each.reuse, np.float32)
            drawn.append([*of_events, some.log_ratio, *targets, reuse])
    sizes, features, weights, log_ratio, *columns = map(np.concatenate, zip(*drawn, strict=True))
    del drawn
    everything = EventRows(starts_of(sizes), features, weights)
    return fit_event_model(everything, log_ratio, Targets(*columns), rng)


def fit_first(work: Sequence[TrainingPair], rng: Rng) -> Network:
    features = [each.found.features for each in work]
    return fit_pair_network(
        work, features, lambda i, x: work[i].log_odds(x), (80, 40), 0.3, 10, rng
    )


def narrowed(
    work: Sequence[TrainingPair], pair: Network
) -> tuple[list[TrainingPair], list[np.ndarray]]:
    plausible, doubtful = [], []
    for each in work:
        found = replace(each.found, log_ratio=pair(each.found.features)[:, 0])
        found, rows = narrow(found, found.hopeful_log_odds())
        plausible.append(replace(each, found=found))
        doubtful.append(rows)
    return plausible, doubtful


def with_corrections(each: TrainingPair, rows: np.ndarray, events: EventModel) -> TrainingPair:
    some = each.found.take(rows)
    change = corrections(each.describer, events, some.a, some.b, some.log_ratio)
    return replace(each, found=corrected(each.found, rows, change))


def fit_adapting(work: Sequence[TrainingPair], rng: Rng) -> Network:
    formed = [(each, form_opinion(each.found)) for each in work]
    work, opinions = zip(
        *((each, opinion) for each, opinion in formed if opinion.trust), strict=True
    )
    inputs = [
        np.hstack([w.found.features, o.features]) for w, o in zip(work, opinions, strict=True)
    ]
    return fit_pair_network(
        work, inputs, lambda i, x: believed_again(work[i].found, x), (32, 16), 0.15, 8, rng
    )


@on_one_blas_thread
def fit_weights(work: Sequence[TrainingPair]) -> Weights:
    """Each network is fitted on what the ones before it leave."""
    rng = np.random.default_rng(0)
    pair = fit_first(work, rng)
    work, doubtful = narrowed(work, pair)
    events = fit_events(work, doubtful, rng)
    work = [with_corrections(each, rows, events) for each, rows in zip(work, doubtful, strict=True)]
    return Weights(pair, events, fit_adapting(work, np.random.default_rng(1)))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Fit the combined attack's weights.")
    parser.add_argument("data", type=Path, help="the folder that training.prepare wrote")
    parser.add_argument("out", type=Path)
    parser.add_argument("--pairs", type=int, default=PAIRS, help="training pairs of files")
    parser.add_argument("--most-people", type=int, default=3000, help="in a simulated file")
    args, start = parser.parse_args(arguments), time.monotonic()
    data = load(args.data)
    work = [each for n in range(args.pairs) if (each := make_pair(data, n, args.most_people))]
    args.out.mkdir(parents=True, exist_ok=True)
    for name, folds in weights_to_fit("combined"):
        print(f"{time.monotonic() - start:5.0f} s: fitting {name}", flush=True)
        own = [each for each in work if each.fold in (*folds, NO_FOLD)]
        fit_weights(own).save(args.out / name)


if __name__ == "__main__":
    main()
