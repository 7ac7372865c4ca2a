"""The attacker who holds a real second file."""

from dataclasses import replace

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.core.cache import kept_with_first
from linkcore.linkage.attacks import DEFAULT_ATTACK, run_attack
from linkcore.linkage.evaluation import evaluate
from linkcore.linkage.settings import LinkSettings
from linkcore.records.build import take_rows
from linkcore.records.pairing import seem_swapped, share_no_place
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Finding
from linkcore.risk.knowledge import UNKNOWN, Knowledge
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import Effort
from linkcore.risk.traces.strongest import Contest
from linkcore.risk.verdict import has_one_off_ids

_FEW_CONFIRMED = 0.1
"""If the truth confirms the links of a smaller share of the people, it is itself checked."""


def second_file(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    """True pairs only score the claims. The attack is the same without them."""
    second, truth, people = scene.study.b, scene.study.truth, int(scene.is_released.sum())
    assert second is not None
    if why := _why_useless(scene.original, second):
        return Finding.not_run("second_file", people, why, f"The second file proves nothing: {why}")
    second = replace(second, by_place=scene.original.by_place)
    versions = [scene.channel.admits(second)] * bool(scene.channel.rules)
    versions.append(np.ones(len(second), bool))

    def attack(truth: Truth | None) -> Finding:
        person = np.full(second.people, -1)
        if truth is not None:
            if truth.mentioned:
                person[~truth.mentioned[1]] = UNKNOWN
            person[truth.b] = scene.population.person_of_id[truth.a]
        knowns = (
            Knowledge(Auxiliary(take_rows(second, rows)), person[np.unique(second.person[rows])])
            for rows in versions
        )
        findings = (
            Contest("second_file", scene, known, effort, scene, truth is not None).strongest()
            for known in knowns
        )
        return max(findings, key=lambda finding: finding.count.exposed or 0)

    finding = attack(truth)
    if (finding.count.share or 0) < _FEW_CONFIRMED and (doubt := _doubt(scene.study)):
        finding = attack(None)
        return replace(finding, basis=f"{doubt} It was left out. {finding.basis}")
    return finding


@kept_with_first
def _doubt(study: Study) -> str:
    """A wrong truth file would turn any count into a low one."""
    if study.b is None or study.truth is None:
        return ""
    return evaluate(run_attack(DEFAULT_ATTACK, study.a, study.b, LinkSettings()), study.truth).doubt


def _why_useless(first: Records, second: Records) -> str | None:
    """Why no attack with this second file could work, if so."""
    if first.by_place and second.place is None:
        return "it has coordinates, and the first file has place ids."
    if not first.by_place and second.lat is None:
        return "it has place ids, and the first file has coordinates."
    if seem_swapped(first, second):
        return "latitude and longitude seem to be swapped in one of the files."
    if share_no_place(first, second):
        return "the two files have no area or place in common."
    return "nearly every row of it has an id of its own." if has_one_off_ids(second) else None
