"""The attackers whose data is drawn from the user's own file, and whom each of them links."""

from dataclasses import replace

import numpy as np

from linkcore.attack.traces.addresses import link_addresses
from linkcore.attack.traces.matchers import match_shapes
from linkcore.release.settings import RiskSettings
from linkcore.risk import knowledge
from linkcore.risk.counts import Finding
from linkcore.risk.knowledge import Knowledge
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import Effort, linked, measured, some_people
from linkcore.risk.traces.inference import joined, true_addresses
from linkcore.risk.traces.strongest import CHECKED, Contest, most_targets, too_few_records

_SHAPE_TARGETS = 1500
_ADDRESS_SCORES = 100_000_000


def partner(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    known = knowledge.same_rows(scene, knowledge.PARTNER_SHARE)
    return Contest("partner", scene, known, effort, scene).strongest()


def whole_file(scene: Scene) -> Finding:
    known = knowledge.same_rows(scene, 1)
    return Contest("ceiling", scene, known, Effort(attack=""), scene).strongest()


def same_period(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    known = knowledge.same_period(scene, settings)
    return Contest("same_period", scene, known, effort, scene).strongest()


def other_period(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    known, later = _history(scene, settings)
    return Contest("other_period", scene, known, effort, later).strongest()


def _history(scene: Scene, settings: RiskSettings) -> tuple[Knowledge, Scene]:
    known, is_later = knowledge.other_period(scene, settings)
    release = scene.release.keep(is_later[scene.release.provenance.source_row])
    return known, replace(scene, release=release)


def home_work(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    traces, owner = joined(scene)
    is_sought = some_people(
        scene, max(most_targets(traces, effort), _ADDRESS_SCORES / traces.records.people)
    )
    person = np.flatnonzero(is_sought)
    home, work = (spots[person] for spots in true_addresses(scene))
    tried = link_addresses(traces, home, work, settings.address_m, float(is_sought.mean()))
    start = np.where(is_sought, scene.nobody(), np.nan)
    exposure = max((linked(claims, owner, person, start) for claims in tried), key=np.nansum)
    basis = "Checked against the truth, with the addresses that your original file suggests."
    return measured("home_work", scene, exposure, basis)


def shape(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    (known, later), is_sought = _history(scene, settings), some_people(scene, _SHAPE_TARGETS)
    known = known.of_people(is_sought[known.person]) if len(known.person) else known
    if not len(known.person):
        return too_few_records("shape", scene)
    traces, owner = joined(later, longest=3 * scene.population.people)
    claims = match_shapes(traces, known.auxiliary.records, scene.seed)
    exposure = linked(claims, owner, known.person, np.where(is_sought, scene.nobody(), np.nan))
    return measured("shape", scene, exposure, CHECKED)
