"""The people whom an assessment finds most exposed."""

import numpy as np
import pandas as pd

from linkcore.risk.assessment import Assessment


def most_exposed(assessment: Assessment, most: int = 20, *, with_ids: bool = False) -> pd.DataFrame:
    """`person`, `records`, the chances `singled_out` and `home`, and `linked_by` (attackers).

    People whom more attackers find come first, then those with more records at stake. `person` is
    a position in this list unless ids are asked for.
    """
    original, unknown = assessment.scene.original, np.full(assessment.people, np.nan)
    main_id = assessment.scene.population.main_id
    chances = {f.attacker: f.exposure for f in assessment.findings if f.exposure is not None}
    singled_out = chances.pop("acquaintance", unknown)
    linked_by = sum((chance >= 0.5 for chance in chances.values()), np.zeros(len(unknown), int))
    home = unknown if assessment.home_exposure is None else assessment.home_exposure
    total = np.nansum([singled_out, linked_by, home], axis=0)
    lots = np.random.default_rng(assessment.settings.seed).random(len(main_id))
    order = np.lexsort((lots, -original.records_per_person[main_id], -total.round(6)))
    people = order[total[order] > 0][:most]
    masks = [f"Person {position}" for position in range(1, len(people) + 1)]
    return pd.DataFrame(
        {
            "person": original.user_ids[main_id[people]] if with_ids else masks,
            "records": original.records_per_person[main_id[people]],
            "singled_out": singled_out[people],
            "linked_by": linked_by[people],
            "home": home[people],
        }
    )
