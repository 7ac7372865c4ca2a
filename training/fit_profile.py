"""Fits the profile attack's weights.

python -m training.fit_profile DATA OUT

Writes profile.npz, fitted on everyone, which is the file that ships. For measuring, it also writes
profile_0.npz and profile_1.npz, each fitted on one half of the real people.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.network import Jitter, Network
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.profile.embedding import fit_embedding
from linkcore.graphs.profile.traits import by_weight_alone, measure_traits
from linkcore.graphs.profile.weights import network_inputs, save_profile_weights
from linkcore.graphs.visits import find_visits, split_visits
from linkcore.records.table import Records
from linkcore.simulation.journeys import Tracker
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.services import Service
from linkcore.simulation.town import simulate_town
from training.changes import Rng, log_uniform, only, simulation_seed, thin, with_staggered_periods
from training.data import NO_FOLD, OPEN_PAIR, RealData, load, weights_to_fit
from training.learning import Standardiser

POPULATIONS, STEPS = 600, 16_000
_WIDTHS, _BATCH = (192, 128, 48), 256
_RATE, _DECAY, _JITTER = 3e-3, 0.5, 0.1


@dataclass(frozen=True)
class Population:
    """The traits of the earlier and the later part of each person's record."""

    parts: Floats
    folds: Ints


def _simulated(rng: Rng, most: int) -> Records:
    """Residents of a town, as a service sees them or as a logger does."""
    seed = simulation_seed(rng)
    if rng.random() < 0.5:
        logger = Tracker(
            interval_s=420, session_h=log_uniform(rng, 3, 24), share_on=rng.uniform(0.2, 1)
        )
        return simulate_phones(
            min(most, 300), seed=seed, days=int(rng.integers(15, 60)), a=logger
        ).a
    home, pairs, travel = rng.random(3)
    service = Service(log_uniform(rng, 30, 600), rng.uniform(0.5, 1.4), (home, pairs, travel, 1.0))
    return simulate_town(
        min(most, 600), seed=seed, days=int(log_uniform(rng, 20, 200)), a=service
    ).a


def _people(data: RealData, number: int, rng: Rng, most: int) -> tuple[Records, Ints]:
    """The records of some people, and the fold of each."""
    wide = data.pairs[OPEN_PAIR]
    files = [data.new_york, wide.b, data.pairs["fb_tw"].a] * 2
    files += [wide.a, data.pairs["fs_fb"].b, data.pairs["fb_tw"].b]
    if (kind := number % (len(files) + 2)) < len(files):
        whole, folds = files[kind], data.folds(files[kind])
    else:
        whole = _simulated(rng, most)
        folds = np.full(whole.people, NO_FOLD)
    records = thin(only(whole, rng.permutation(whole.people)[:most]), rng, rng.uniform(0.6, 2))
    if rng.random() < (0.8 if kind >= len(files) else 0.4):
        records = with_staggered_periods(records, rng)
    return records, folds[np.isin(whole.user_ids, records.user_ids)]


def make_population(data: RealData, number: int, most_people: int) -> Population:
    rng = np.random.default_rng(number)
    records, folds = _people(data, number, rng, most_people)
    settings = GraphSettings()
    if rng.random() < 0.2:
        settings = GraphSettings(int(log_uniform(rng, 5, 200)), directed=rng.random() < 0.5)
    halves = split_visits(records, find_visits(records, log_uniform(rng, 80, 2000)), 1000 + number)
    graphs = (by_weight_alone(build_graphs(half.walks(), settings)) for half in halves)
    return Population(np.stack([measure_traits(each) for each in graphs], dtype=np.float32), folds)


@on_one_blas_thread
def fit_network(populations: Sequence[Population], folds: Sequence[int], steps: int) -> Network:
    """Each batch comes from one population, as the attack compares people within one."""
    rng = np.random.default_rng(0)
    own = [each.parts[:, np.isin(each.folds, (*folds, NO_FOLD))] for each in populations]
    own = [np.stack([network_inputs(part) for part in parts]) for parts in own if parts.size]
    standardise = Standardiser(np.concatenate([parts[0, ::10] for parts in own]))
    own, width = [standardise(parts) for parts in own], own[0].shape[2]
    jitter = Jitter((20_000, width), _JITTER, rng)

    def batches() -> Iterator[Floats]:
        for step in range(steps):
            parts = own[rng.integers(len(own))]
            people = rng.permutation(parts.shape[1])[:_BATCH]
            batch = parts[:: -1 if step % 2 else 1, people].reshape(-1, width)
            yield jitter(batch)

    network = Network.at_random([width, *_WIDTHS], rng)
    fit_embedding(network, batches(), np.linspace(_RATE, 0, steps), _DECAY)
    return standardise.folded_into(network)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Fit the profile attack's weights.")
    parser.add_argument("data", type=Path, help="the folder that training.prepare wrote")
    parser.add_argument("out", type=Path)
    parser.add_argument("--populations", type=int, default=POPULATIONS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--most-people", type=int, default=2500, help="in one population")
    args = parser.parse_args(arguments)
    data = load(args.data)
    populations = [make_population(data, n, args.most_people) for n in range(args.populations)]
    args.out.mkdir(parents=True, exist_ok=True)
    for name, folds in weights_to_fit("profile"):
        save_profile_weights(args.out / name, fit_network(populations, folds, args.steps))


if __name__ == "__main__":
    main()
