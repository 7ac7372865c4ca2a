"""Privacy loss: the attacker knows the owners of some graphs, and must identify other graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints, Texts
from linkcore.core.errors import InputError
from linkcore.core.parallel import report_progress, watching
from linkcore.graphs.matching.kernels import (
    KERNELS,
    PROFILE,
    compare_graphs,
    kernel_named,
    runs_in_grakel,
)
from linkcore.graphs.matching.ranking import Ranks, random_ranks, true_ranks
from linkcore.graphs.networks import Graphs, GraphSettings, build_graphs
from linkcore.graphs.visits import find_visits, find_walks, split_visits
from linkcore.graphs.walks import Walks
from linkcore.records.study import Truth
from linkcore.records.table import Records

MOST_TARGETS = 3000
_VARIATIONS: dict[str, tuple[float, ...]] = {
    "top_n": (3, 5, 10, 20, 50, 100, 200),
    "directed": (True, False),
    "labelled": (True, False),
    "drop_share": (0.0, 0.2, 0.4, 0.6, 0.8),
}


@dataclass(frozen=True, eq=False)
class Threat:
    """What the attacker holds (`known`), and what is released without ids (`hidden`).

    Everyone in `known` is a candidate. The truth's `a` are people of `known`, and its `b` of
    `hidden`.
    """

    known: Walks
    hidden: Walks
    known_ids: Texts
    truth: Truth


def split_threat(records: Records, cell_m: float, seed: int = 0) -> Threat:
    """The attacker knows the earlier part of everyone's record, and the later part is released."""
    early, late = split_visits(records, find_visits(records, cell_m), seed)
    everyone = np.arange(records.people)
    return Threat(early.walks(), late.walks(), records.user_ids, _targets(everyone, everyone, seed))


def two_file_threat(a: Records, b: Records, truth: Truth, cell_m: float) -> Threat:
    """The attacker knows the people of `a`, and `b` is released."""
    if not len(truth):
        raise InputError("The truth names nobody who is in both files, so no rank can be measured.")
    return Threat(
        find_walks(a, cell_m), find_walks(b, cell_m), a.user_ids, _targets(truth.a, truth.b, 0)
    )


def _targets(known: Ints, hidden: Ints, seed: int) -> Truth:
    """The true pairs to rank: all of them, or a random sample of `MOST_TARGETS`.

    Ranking everyone takes quadratic time. Each target is still ranked among all candidates, so no
    rate is biased.
    """
    chosen = np.sort(np.random.default_rng([seed, 1]).permutation(len(known))[:MOST_TARGETS])
    notice = (
        f"Privacy loss is for {len(chosen):,} of {len(known):,} people, drawn at random and each "
        "ranked among all."
    )
    return Truth(known[chosen], hidden[chosen], (notice,) * (len(chosen) < len(known)))


@dataclass(frozen=True, eq=False)
class PrivacyLoss:
    """How well each kernel ranks the right candidate, for each true pair of the threat."""

    threat: Threat
    known: Graphs
    hidden: Graphs
    ranks: dict[str, Ranks]
    by_grakel: tuple[str, ...] = ()
    """The kernels that grakel computed."""

    @property
    def uninformed(self) -> Ranks:
        return random_ranks(len(self.known))

    @property
    def strongest(self) -> str:
        """The kernel that puts the most people in the top 10, and then first."""
        summaries = self.summaries()
        return max(summaries, key=lambda name: (summaries[name]["top10"], summaries[name]["top1"]))

    def summaries(self) -> dict[str, dict[str, float]]:
        return {name: ranks.summary() for name, ranks in self.ranks.items()}

    def people(self, kernel: str) -> pd.DataFrame:
        """A row for each true pair, named by its known id."""
        ids, ranks = self.threat.known_ids, self.ranks[kernel]
        return pd.DataFrame(
            {
                "user": ids[self.threat.truth.a],
                "rank": ranks.rank,
                "privacy_loss": ranks.privacy_loss,
                "best_wrong": np.where(ranks.rival < 0, "", ids[ranks.rival]),
            }
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each person and kernel."""
        frames = [self.people(name).assign(kernel=name) for name in self.ranks]
        return pd.concat(frames, ignore_index=True)


def measure_privacy_loss(
    threat: Threat,
    settings: GraphSettings,
    kernels: Sequence[str] = tuple(KERNELS),
    seed: int = 0,
    *,
    use_grakel: bool = True,
) -> PrivacyLoss:
    """Rank the known people for each hidden graph. Only the scoring sees the truth."""
    labels = {name: kernel_named(name).label for name in kernels}
    known, hidden = build_graphs(threat.known, settings), build_graphs(threat.hidden, settings)
    ranks: dict[str, Ranks] = {}
    for name, label in labels.items():
        report_progress(label, len(ranks) / len(labels))
        similarity = compare_graphs(name, hidden, known, seed, use_grakel=use_grakel)
        ranks[name] = true_ranks(similarity, threat.truth.b, threat.truth.a)
    by_grakel = (name for name in ranks if use_grakel and runs_in_grakel(name, hidden, known))
    return PrivacyLoss(threat, known, hidden, ranks, tuple(by_grakel))


def vary_setting(
    threat: Threat, settings: GraphSettings, field: str, seed: int = 0
) -> pd.DataFrame:
    """Every kernel's summary, a row each, as one field of `settings` takes each usual `value`."""
    values = _VARIATIONS[field]
    if field == "top_n":
        largest = max(threat.known.sizes.max(), threat.hidden.sizes.max())
        values = values[: 1 + sum(value < largest for value in values)]
    rows = []
    for done, value in enumerate(values):
        report_progress("Trying each setting", done / len(values))
        changed = replace(settings, **{field: value})  # type: ignore[arg-type]
        with watching(lambda step, share: None):
            loss = measure_privacy_loss(threat, changed, seed=seed, use_grakel=False)
        rows += [{"value": value, "kernel": name, **row} for name, row in loss.summaries().items()]
    return pd.DataFrame(rows)


def found_in_top_ten(table: pd.DataFrame, people: int) -> pd.DataFrame:
    """From `vary_setting`'s table, the people that the attacks find, with a column a value."""
    attack = np.where(table["kernel"] == PROFILE, KERNELS[PROFILE].label, "Best of the six kernels")
    best = table.assign(attack=attack).pivot_table("top10", "attack", "value", "max", sort=False)
    return (best * people).round().astype(int).rename_axis(columns=None)
