"""How the shipped samples are made. `python -m linkcore.simulation.recipes` rewrites them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from linkcore.io.samples import SAMPLE_DIR
from linkcore.records.study import Study
from linkcore.simulation.bike_share import simulate_bike_share
from linkcore.simulation.files import study_tables, write_tables
from linkcore.simulation.services import Service
from linkcore.simulation.town import simulate_town, through_towers


def _dense() -> Study:
    app = Service(130, activity_spread=0.65, use=(0.8, 0.9, 1, 1), error_m=15, round_the_clock=0.4)
    photos = Service(36, activity_spread=1.1, use=(0.01, 0.02, 0.4, 1), error_m=40)
    return simulate_town(500, seed=1, days=42, a=app, b=photos, prompted=0.2)


def _sparse() -> Study:
    check_ins = Service(12, activity_spread=0.9, use=(0.01, 0.1, 0.5, 1), error_m=0)
    posts = Service(90, activity_spread=1.2, use=(0.7, 0.4, 0.8, 1), error_m=40)
    return simulate_town(400, seed=2, days=84, overlap=0.85, a=check_ins, b=posts, prompted=0.04)


def _calls() -> Study:
    calls = Service(120, activity_spread=0.8, use=(0.6, 0.8, 1, 1), error_m=120)
    cards = Service(25, activity_spread=0.7, use=(0, 0, 0.3, 1), error_m=0)
    study = simulate_town(300, seed=3, days=56, overlap=0.95, a=calls, b=cards, prompted=0.25)
    return replace(study, a=through_towers(study.a, 70, seed=3))


RECIPES = {"dense": _dense, "sparse": _sparse, "calls": _calls}
TABLES = {"bikes": partial(simulate_bike_share, seed=4)}
"""The samples that are one table, with columns of its own."""


def write_samples(folder: Path) -> None:
    for name, recipe in RECIPES.items():
        write_tables(study_tables(recipe()), folder / name, "csv.gz")
    for name, make in TABLES.items():
        write_tables({"a": make()}, folder / name, "csv.gz")


if __name__ == "__main__":
    write_samples(SAMPLE_DIR)
