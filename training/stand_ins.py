"""Small simulated files under the names of the real ones, for runs that only test a script."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from linkcore.simulation.files import study_tables, write_tables
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.town import simulate_town
from training.data import CLOSED_PAIRS, NEW_YORK, OPEN_PAIR

PEOPLE = 40


def write_stand_ins(folder: Path, people: int = PEOPLE) -> None:
    for seed, name in enumerate((*CLOSED_PAIRS, OPEN_PAIR, "fs_tw_clock")):
        study = simulate_town(people, seed=seed, overlap=1.0)
        write_tables(study_tables(study), folder / name, "parquet")
    check_ins = simulate_town(people, seed=9).a.to_frame()
    check_ins["place"] = check_ins["lat"].round(3).astype(str) + check_ins["lon"].round(3).astype(
        str
    )
    check_ins.to_parquet(folder / f"{NEW_YORK}.parquet")
    simulate_phones(people // 4, days=3).a.to_frame().to_parquet(folder / "geolife.parquet")
    simulate_fleet(people // 2, hours=6).a.to_frame().to_parquet(folder / "cabs.parquet")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("data", type=Path, nargs="?", help="the folder of real files")
    source.add_argument("--tiny", action="store_true", help="use small simulated files instead")


@contextmanager
def data_folder(args: argparse.Namespace) -> Iterator[Path]:
    if not args.tiny:
        yield args.data
        return
    with TemporaryDirectory() as name:
        write_stand_ins(Path(name))
        yield Path(name)
