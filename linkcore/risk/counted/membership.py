"""The people whom a company can place in the file, when half of those it tests were left out.

Each person is tested twice: against the release, and against the same release without them. The
company's comparable crowd is everyone else, under random weights of mean 1 and variance 2. That
makes it differ from the file as much as a second sample of the same size would.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from linkcore.attack.counted.membership import Probes, membership_scores
from linkcore.core.arrays import Floats, Ints, grouping
from linkcore.core.cache import kept_with_first
from linkcore.records.build import take_rows
from linkcore.records.moves import moves_between, trips_in
from linkcore.release.figures import Figures
from linkcore.release.settings import RiskSettings
from linkcore.risk import knowledge
from linkcore.risk.counts import Finding
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import Effort, measured, reliable, some_people

_MOST_TARGETS = 5000


@kept_with_first
def shares_of_people(scene: Scene) -> csr_array:
    """What each person (rows) adds to each figure: the published, then the others."""
    shares = scene.release.provenance.shares
    assert shares is not None
    if scene.population.people == scene.original.people:
        return shares
    return csr_array(grouping(scene.population.person_of_id).T @ shares)


def by_partner(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    return _placed("partner", scene, settings)


def by_company(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    return _placed("same_period", scene, settings)


def _placed(attacker: str, scene: Scene, settings: RiskSettings) -> Finding:
    is_sought = some_people(scene, _MOST_TARGETS) & scene.is_released
    person, start = np.flatnonzero(is_sought), np.where(is_sought, 0.0, np.nan)
    exposures, ties = [], scene.random("ties").random(2 * len(person))
    for inside, outside in scores_in_and_out(attacker, replace(scene, among=is_sought), settings):
        order = np.lexsort((ties, -np.append(inside[person], outside[person])))
        exposures.append(reliable(np.tile(person, 2)[order], order < len(person), start))
    basis = "Each person was tested against this release, and against the same without them."
    return measured(attacker, scene, max(exposures, key=np.nansum), basis, chance=0)


def scores_in_and_out(
    attacker: str, scene: Scene, settings: RiskSettings
) -> list[tuple[Floats, Floats]]:
    """For each of the attacker's rankings, everyone's score as a member and as an outsider."""
    counts, shares, people = scene.release.counts, shares_of_people(scene), scene.population.people
    seen, share, hit = _sightings(attacker, scene, settings)
    person, figure = seen.tocoo().coords
    own = np.asarray(shares[person, figure], float) if len(person) else np.zeros(0)
    weight = scene.random("crowd").geometric(0.5, people) - 1.0
    present, true = shares.sign(), shares.sum(axis=0)
    probes = Probes(
        person,
        added=np.ones(len(own)) if counts.counts_people else 1 + (seen.data - 1) / share,
        expected=(weight @ shares)[figure] - weight[person] * own,
        variance=np.maximum(
            (weight @ shares.astype(float).power(2))[figure] - weight[person] * own**2, 0
        ),
        expected_people=np.maximum((weight @ present)[figure] - weight[person] * (own > 0), 0),
        are_of_people=counts.counts_people,
    )
    is_shown, least = figure < len(counts), counts.channel.minimum
    stays_shown = is_shown & (present.sum(axis=0)[figure] - (own > 0) >= least)
    tables = (
        np.where(is_shown, true[figure], np.nan),
        np.where(stays_shown, true[figure] - own, np.nan),
    )
    # The company does not know how many are in the file, and scales its crowd to the table's size.
    size = shares.sum(axis=1)
    crowd = np.maximum(weight @ size - weight * size, 1)
    inside, outside = (
        membership_scores(
            probes.scaled(((true.sum() + shift * size) / crowd)[person]), table, least, hit, people
        )
        for table, shift in zip(tables, (-0.5, -1.5), strict=True)
    )
    return list(zip(inside, outside, strict=True))


def _sightings(
    attacker: str, scene: Scene, settings: RiskSettings
) -> tuple[csr_array, float, float]:
    """Each person's sightings in each figure; the share that is seen; and the chance of a hit."""
    counts, channel, provenance = scene.release.counts, scene.channel, scene.release.provenance
    assert provenance.figures is not None
    is_exact, are_flows = attacker == "partner", counts.figures.are_flows
    if not is_exact:
        known = knowledge.same_period(scene, settings)
    else:  # for flows, a share of the moves rather than of the rows
        known = knowledge.same_rows(scene, 1 if are_flows else knowledge.PARTNER_SHARE)
    records = known.auxiliary.records
    share = knowledge.PARTNER_SHARE if is_exact else known.auxiliary.share or 1
    rounded = channel.rounded(records)
    ends: list[Ints] = [np.arange(len(records))]
    if are_flows:
        is_listed = is_exact and records.trip_end is not None
        starts, stops = (
            trips_in(records)
            if is_listed
            else moves_between(records.person, counts.zoning.locate(rounded))
        )
        is_held = scene.random("moves").random(len(starts)) < (share if is_exact else 1)
        ends = [starts[is_held], stops[is_held]]
    sides = (take_rows(replace(rounded, person=rounded.person * 0), rows) for rows in ends)
    figure: Ints = provenance.figures.find(
        Figures.of(counts.zoning, channel.calendar is not None, *sides), counts.zoning
    )
    person = known.person[records.person[ends[0]]]
    shape = scene.population.people, len(provenance.figures)
    seen = csr_array(
        (np.ones((figure >= 0).sum()), (person[figure >= 0], figure[figure >= 0])), shape
    )
    hit = (0.999 if is_exact else 0.4 if are_flows else 0.8) * max(channel.survival, 0.1)
    return seen, share, hit / 2 if channel.displacement_m or channel.row_limit < np.inf else hit
