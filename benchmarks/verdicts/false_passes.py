"""Sets verdicts beside an independent attack, on six hard plans and on random ones.

python -m benchmarks.verdicts.false_passes DATA REFERENCE.py [PLANS]

REFERENCE.py is a dense likelihood attack that is not part of Linkcore. It has `in_metres(frame)`
and `linked(frame, plan, share, seed, error_m, error_min)`, whose first result is the people linked
at 90% precision.
"""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import linkcore

FILES = "foursquare_nyc", "geolife", "cabs"
ERRORS = {"same_period": (150, 15), "partner": (0, 0)}
HARD_PLANS = (
    {"max_records": 20, "noise_m": 10_000, "window_min": 1440},
    {"sampled_share": 0.05, "noise_m": 5000, "window_min": 1440},
    {"max_records": 10, "noise_m": 5000, "window_min": 10_080},
    {"max_records": 50, "noise_m": 20_000, "window_min": 43_200},
    {"max_records": 5, "noise_m": 20_000},
    {"max_records": 2, "noise_m": 50_000},
)
CHOICES = {  # strong ones, as mild plans fail at once and so test nothing
    "cell_m": (None, None, 2000, 5000, 20_000, 50_000, 200_000),
    "noise_m": (None, None, 5000, 20_000, 50_000, 200_000),
    "window_min": (None, 360, 1440, 10_080, 43_200, 525_600),
    "sampled_share": (None, None, 0.1, 0.02),
    "max_records": (None, 50, 10, 5, 2, 1),
}


def by_reference(reference: dict, frame: pd.DataFrame, plan: dict, attacker: str) -> float:
    draws = (reference["linked"](frame, plan, 0.25, seed, *ERRORS[attacker]) for seed in range(3))
    return float(np.mean([draw[0] for draw in draws]))


def random_plan(rng: np.random.Generator) -> dict:
    chosen = {name: values[rng.integers(len(values))] for name, values in CHOICES.items()}
    return {name: value for name, value in chosen.items() if value}


def main(paths: list[Path], reference: dict, plans: int = 100, hard_plans=HARD_PLANS) -> None:
    files = [(linkcore.read(path), reference["in_metres"](pd.read_parquet(path))) for path in paths]
    for plan in hard_plans:
        (records, frame), line = files[0], []
        for finding in linkcore.assess(records, **plan).assessment.findings:
            if finding.attacker in ERRORS:
                theirs = by_reference(reference, frame, plan, finding.attacker)
                line.append(f"{finding.attacker} {finding.count.exposed} against {theirs:.0f}")
        print(plan, *line, sep="; ", flush=True)
    rng, passes, false_passes = np.random.default_rng(0), 0, 0
    for number in range(plans):
        (records, frame), plan = files[number % len(files)], random_plan(rng)
        review = linkcore.assess(records, **plan)
        if review.has_passed:
            theirs = max(by_reference(reference, frame, plan, attacker) for attacker in ERRORS)
            limit = review.plan.risk.threshold * review.assessment.people_released
            passes, false_passes = passes + 1, false_passes + (theirs > limit)
            ours = review.assessment.linkability.exposed
            print(
                f"{records.name} {plan}: {ours} against {theirs:.0f}; limit {limit:.0f}", flush=True
            )
    print(f"{passes} of {plans} plans pass; the reference exceeds the threshold on {false_passes}.")


if __name__ == "__main__":
    real_files = [Path(sys.argv[1], f"{name}.parquet") for name in FILES]
    main(real_files, runpy.run_path(sys.argv[2]), *map(int, sys.argv[3:]))
