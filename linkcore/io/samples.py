"""The synthetic files that ship with Linkcore."""

from dataclasses import dataclass, replace
from functools import cache

from linkcore.core.errors import SettingsError
from linkcore.core.paths import DASHBOARD_DIR
from linkcore.io.options import ReadOptions
from linkcore.io.read import read_records
from linkcore.io.towers import read_towers
from linkcore.io.truth import read_truth
from linkcore.records.study import Study

SAMPLE_DIR = DASHBOARD_DIR / "sample_data"


@dataclass(frozen=True)
class Sample:
    title: str
    story: str
    name_a: str
    name_b: str | None = None
    """A sample with a second file also has a truth."""
    has_towers: bool = False


SAMPLES = {
    "dense": Sample(
        "Phone app and photos",
        "Six weeks in an invented town. An app logs 500 people by day and by night; a photo site "
        "sees 500, mostly when they go out. 450 people are in both files.",
        "Phone app",
        "Photos",
    ),
    "sparse": Sample(
        "Check-ins and posts",
        "Twelve weeks in an invented town. 400 people check in at a handful of venues each, and "
        "400 write many more posts, often from home. 340 people are in both files.",
        "Check-ins",
        "Posts",
    ),
    "calls": Sample(
        "Calls and card payments",
        "Eight weeks in an invented town. A network knows which of 70 towers carried the calls of "
        "300 people; a bank knows where 300 paid by card. 285 people are in both files.",
        "Calls",
        "Card payments",
        has_towers=True,
    ),
    "bikes": Sample(
        "Bike-share trips",
        "A month of an invented town's bike-share scheme: 320 bikes and 54 stations. Each trip has "
        "its bike, both ends, and the rider's type, birth year and gender, but no rider's id.",
        "Bike trips",
    ),
}
PAIRS = [name for name, sample in SAMPLES.items() if sample.name_b]
"""The samples with two files."""
DEFAULT_SAMPLE = "dense"


@cache
def load_sample(name: str = DEFAULT_SAMPLE) -> Study:
    """One of `SAMPLES`, with its truth if it has two files, read just as a user's files are."""
    if name not in SAMPLES:
        raise SettingsError(f"There is no sample called {name}. Choose from {', '.join(SAMPLES)}.")
    sample, folder = SAMPLES[name], SAMPLE_DIR / name
    towers = read_towers(folder / "towers.csv") if sample.has_towers else None
    a = replace(read_records(folder / "a.csv.gz", ReadOptions(towers=towers)), name=sample.name_a)
    if sample.name_b is None:
        return Study(a, title=sample.title, synthetic=True)
    b = replace(read_records(folder / "b.csv.gz"), name=sample.name_b)
    return Study(
        a, b, read_truth(folder / "truth.csv", a, b, complete=True), sample.title, synthetic=True
    )
