"""A second file made from the first, for the pages that compare two."""

from dataclasses import replace

import numpy as np

from linkcore.core.errors import InputError
from linkcore.records.build import regroup, take_rows
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records
from linkcore.release.method import Method
from linkcore.release.publish import publish
from linkcore.release.settings import RiskSettings
from linkcore.risk.knowledge import other_period, same_period
from linkcore.risk.scene import Scene


def simulate_second_file(records: Records, attacker: str, settings: RiskSettings) -> Study:
    """The file, the data of the `same_period` or `other_period` company, and who is who.

    Against another period, only the later part of each trace stays in the first file.
    """
    scene, first = (
        Scene(Study(records), Method(), publish(records, Method()), settings.seed),
        records,
    )
    if attacker == "same_period":
        known, name = same_period(scene, settings), "Simulated company, same period"
    else:
        (known, is_later), name = other_period(scene, settings), "Simulated company, earlier period"
        first = take_rows(records, is_later)
    theirs = known.auxiliary.records
    if not len(theirs):
        raise InputError(
            f"People in {records.name} have too few records to simulate this attacker's data. "
            "Choose the other attacker, or add a second file on the Data page."
        )
    number, digits = scene.random("ids").permutation(theirs.people), len(str(theirs.people))
    ids = np.array([f"sim-{i + 1:0{digits}}" for i in range(theirs.people)], object)
    second = replace(regroup(theirs, number, ids)[0], name=name)
    truth = Truth(scene.population.main_id[known.person][np.argsort(number)], np.arange(len(ids)))
    return Study(first, second, truth, "Simulated attacker")
