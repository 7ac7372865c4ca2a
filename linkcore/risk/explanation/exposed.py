"""Who is exposed: the people at the top, and the share in each group."""

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.records.binning import coordinates
from linkcore.records.space.areas import Grid
from linkcore.risk.assessment import Assessment
from linkcore.risk.scoring import majority

_MOST_GROUPS = 8
_MOST_AREAS = 150


def most_exposed(assessment: Assessment, most: int = 20, *, with_ids: bool = False) -> pd.DataFrame:
    """`person`, `records`, the chances `singled_out` and `home`, and `linked_by` (attackers).

    People whom more attackers find come first, then those with more records at stake. `person` is
    a position in this list unless ids are asked for.
    """
    original, main_id = assessment.scene.original, assessment.scene.population.main_id
    unknown, sizes = np.full(len(main_id), np.nan), original.records_per_person[main_id]
    chances = {f.attacker: f.exposure for f in assessment.findings if f.exposure is not None}
    singled_out = chances.pop("acquaintance", unknown)
    linked_by = sum((chance >= 0.5 for chance in chances.values()), np.zeros(len(unknown), int))
    home = unknown if assessment.home_exposure is None else assessment.home_exposure
    total = np.nansum([singled_out, linked_by, home], axis=0)
    ties = np.random.default_rng(assessment.settings.seed).random(len(main_id))
    order = np.lexsort((ties, -sizes, -total.round(6)))
    people = order[total[order] > 0][:most]
    masks = [f"{original.noun(1).capitalize()} {rank}" for rank in range(1, len(people) + 1)]
    return pd.DataFrame(
        {
            "person": original.user_ids[main_id[people]] if with_ids else masks,
            "records": sizes[people],
            "singled_out": singled_out[people],
            "linked_by": linked_by[people],
            "home": home[people],
        }
    )


def _by_group(assessment: Assessment, group: Ints) -> pd.DataFrame:
    """For each group of ids, `people` in it and the share `exposed` to singling out or linking."""
    exposures = [f.exposure for f in assessment.findings if f.exposure is not None]
    chance: Floats = np.fmax.reduce(exposures) if exposures else np.full(assessment.people, np.nan)
    groups = pd.Series(chance).groupby(group[assessment.scene.population.main_id])
    return pd.DataFrame({"people": groups.size(), "exposed": groups.mean()}).dropna()


def by_activity(assessment: Assessment) -> pd.DataFrame:
    """In up to five groups by their number of records, with a `label` each."""
    sizes = assessment.scene.original.records_per_person
    edges = np.unique(np.quantile(sizes, np.arange(5) / 5, method="lower"))
    found = _by_group(assessment, np.searchsorted(edges, sizes, side="right") - 1)
    ends = np.append(edges[1:] - 1, sizes.max())
    spans = (f"{edges[i]:,}" + f" to {ends[i]:,}" * bool(ends[i] > edges[i]) for i in found.index)
    return found.assign(label=[f"{span} records" for span in spans])


def by_area(assessment: Assessment) -> pd.DataFrame:
    """By where each has most records: a `label` for place ids, or else a cell's `lat` and `lon`."""
    original = assessment.scene.original
    if original.by_place:
        found = _by_group(assessment, majority(original.person, np.asarray(original.place)))
        return found.assign(label=np.asarray(original.place_ids)[found.index]).nlargest(
            _MOST_GROUPS, "people"
        )
    for width_m in 500 * 2.0 ** np.arange(13):
        cell, keys = pd.factorize(Grid(width_m).keys(*coordinates(original)))
        if len(keys) <= 20 * _MOST_AREAS:
            found = _by_group(assessment, majority(original.person, cell))
            if found.people.nlargest(_MOST_AREAS).sum() > 0.9 * found.people.sum():
                break
    lat, lon = Grid(width_m).centres(keys[found.index])
    return found.assign(lat=lat, lon=lon)


def by_kept_column(assessment: Assessment) -> dict[str, pd.DataFrame]:
    """By each one's usual value: the commonest values, with a `label` each, and then the rest."""
    scene, tables = assessment.scene, {}
    for column in scene.channel.categories(scene.original):
        usual = majority(scene.original.person, column.codes)
        common = np.argsort(-np.bincount(usual), kind="stable")[: _MOST_GROUPS - 1]
        found = _by_group(assessment, np.where(np.isin(usual, common), usual, len(column.labels)))
        labels = np.append(np.where(column.labels == "", "(missing)", column.labels), "(the rest)")
        tables[column.name] = found.assign(label=labels[found.index])
    return tables
