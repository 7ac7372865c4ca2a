"""Puts the attacks on totals and flows behind the interface that every kind of release has."""

from collections.abc import Sequence

import numpy as np

from linkcore.attack.counted.following import next_figures
from linkcore.core.arrays import Flags
from linkcore.linkage.evaluation import precise_run
from linkcore.release.settings import RiskSettings
from linkcore.risk.counted.membership import by_company, by_partner, shares_of_people
from linkcore.risk.counts import Count, Finding
from linkcore.risk.differences import alone_in_a_difference
from linkcore.risk.examiner import Attacker, Examiner, Inference
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import PRECISION, Effort, measured

_NEARLY_ALL_OF_A_COUNT = 0.9


def _is_alone(scene: Scene) -> Flags:
    """Whether each person makes up all of a published count, or nearly all."""
    counts = scene.release.counts
    shares = shares_of_people(scene)[:, : len(counts)].tocoo()
    is_theirs = shares.data >= _NEARLY_ALL_OF_A_COUNT * counts.count[shares.col]
    return np.bincount(shares.row[is_theirs], minlength=scene.population.people) > 0


def _single_out(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    counts, exposure = scene.release.counts, _is_alone(scene) * 1.0
    basis = "Counted exactly: the people who make up a whole figure, or nine tenths of one."
    if scene.earlier:
        shares = shares_of_people(scene)[:, : len(counts)]
        exposure = np.maximum(
            exposure, alone_in_a_difference(scene, counts.to_frame(), shares, counts.counts_people)
        )
        basis += " Those alone in a difference from an earlier release are added, as an estimate."
    return measured("acquaintance", scene, exposure + scene.nobody(), basis, chance=0)


def _follow(scene: Scene, settings: RiskSettings, findings: Sequence[Finding]) -> Inference:
    """The attacker knows one figure that a person is in, and names another zone of theirs.

    It counts only if the figure that it names would not be there without the person.
    """
    counts, figures = scene.release.counts, scene.release.counts.figures
    shares = shares_of_people(scene)[:, : len(counts)]
    named, chance = next_figures(counts)
    is_elsewhere = (named >= 0) & (figures.zones[-1][named] != figures.zones[0])
    seen = shares.tocoo()
    person, figure = seen.row[is_elsewhere[seen.col]], seen.col[is_elsewhere[seen.col]]
    order = np.argsort(-chance[figure], kind="stable")
    person, figure, exposure = person[order], figure[order], scene.nobody()
    if len(person):
        is_right = (
            named[figure] == figure if figures.are_flows else shares[person, named[figure]] > 0
        )
        is_needed = shares.sign().sum(axis=0)[named[figure]] <= counts.channel.minimum
        is_trusted = np.arange(len(person)) < precise_run(is_right, PRECISION)
        exposure[person[is_right & is_needed & is_trusted]] = 1
    return Inference(Count.of_people(exposure, 0, int(scene.is_released.sum())), exposure)


EXACT = Examiner(
    attackers={"acquaintance": _single_out, "partner": by_partner, "same_period": by_company},
    infer=_follow,
    unique=lambda scene: int(_is_alone(scene).sum()),
    ceiling=lambda scene, exposed: int(scene.is_released.sum()),
)


def _most(scene: Scene) -> Count:
    """No attack, whatever it knows, exposes more people than the guarantee allows."""
    assert scene.guarantee is not None
    people = int(scene.is_released.sum())
    exposed = round(scene.guarantee.detectable(PRECISION) * people)
    return Count(exposed, people, 0, exposed, 0)


def _bounded(attacker: str) -> Attacker:
    basis = "This is the most that any attack can achieve under the guarantee."
    return lambda scene, settings, effort: Finding(
        attacker, _most(scene), basis=basis, is_bound=True
    )


GUARANTEED = Examiner(
    attackers={name: _bounded(name) for name in EXACT.attackers},
    infer=lambda scene, settings, findings: Inference(_most(scene)),
    unique=lambda scene: 0,
    ceiling=lambda scene, exposed: _most(scene).exposed or 0,
)
