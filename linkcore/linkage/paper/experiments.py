"""The experiments behind Figures 4 to 6 of Riederer et al., on any two files."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import entr

from linkcore.core.parallel import report_progress
from linkcore.linkage.evaluation import Evaluation, OperatingPoint, evaluate
from linkcore.linkage.paper.poisson import estimate_from_pairs, fit_model, link_with
from linkcore.linkage.paper.visits import Visits, with_values
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import assign_places, count_matrix
from linkcore.records.study import Truth
from linkcore.records.table import Records

TIME_BIN_COUNTS = (256, 1024, 2048, 3072, 4096, 16_384)
TERM_COUNTS = (1, 2, 3, 5, 10)


def accuracy_by_quartile(evaluation: Evaluation, truth: Truth, cell_m: float) -> pd.DataFrame:
    """How many true pairs were found, by quartile of their records and of their places' entropy.

    Both measures take a pair's two accounts together. Equal values stay in one group, so there
    may be fewer than four.
    """
    linkage = evaluation.linkage
    places = assign_places(linkage.first, linkage.second, cell_m=cell_m)
    counts = (
        count_matrix(linkage.first, places.of_records[0], places.count)[truth.a]
        + count_matrix(linkage.second, places.of_records[1], places.count)[truth.b]
    )
    records = counts.sum(axis=1)
    shares = counts.data / np.repeat(records, np.diff(counts.indptr))
    entropy_bits = with_values(counts, entr(shares)).sum(axis=1) / np.log(2)
    found = np.isin(truth.a, linkage.a[evaluation.right])
    tables = []
    for measure, values in (("records", records), ("entropy", entropy_bits)):
        group = np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75]), values)
        table = pd.DataFrame({"value": values, "found": found}).groupby(group)
        summary = table.agg(
            low=("value", "min"),
            high=("value", "max"),
            people=("found", "size"),
            found=("found", "sum"),
        )
        tables.append(summary.assign(measure=measure))
    return pd.concat(tables, ignore_index=True)


def parameters_over_time_bins(
    first: Records, second: Records, truth: Truth | None, settings: LinkSettings
) -> pd.DataFrame:
    """p1 and p2 for each number of time bins and each `source`, and the correct links they give.

    The sources are "one pass" (the paper's estimate), "iterated" and, given the truth, "true
    pairs". Without the truth there is no `correct` column.
    """
    rows = []
    for done, count in enumerate(TIME_BIN_COUNTS):
        report_progress("Trying numbers of time bins", done / len(TIME_BIN_COUNTS))
        resolution = replace(settings.resolution, window_min=None, time_bins=count)
        free = replace(settings, resolution=resolution, p1=None, p2=None)
        visits = Visits.count(first, second, free)
        estimates = fit_model(visits, free).estimates
        sources = {"one pass": estimates[0], "iterated": estimates[-1]}
        if truth is not None:
            sources["true pairs"] = estimate_from_pairs(visits, truth.a, truth.b, len(truth))
        for source, (p1, p2) in sources.items():
            row = {"time_bins": count, "source": source, "p1": p1, "p2": p2}
            if truth is not None:
                linkage = link_with(fit_model(visits, replace(free, p1=p1, p2=p2)))
                row["correct"] = evaluate(linkage, truth).correct
            rows.append(row)
    return pd.DataFrame(rows)


@dataclass(frozen=True, eq=False)
class Truncation:
    """The Poisson matcher with its series cut short."""

    terms: int | None
    """None for the exact score."""
    agreement: OperatingPoint
    """Its links counted against those of the exact score."""
    evaluation: Evaluation | None


def truncations(
    first: Records, second: Records, truth: Truth | None, settings: LinkSettings
) -> list[Truncation]:
    """The matching for each number of terms and then the exact one, all with the same p1 and p2."""
    visits = Visits.count(first, second, settings)
    model = fit_model(visits, replace(settings, terms=None))
    exact = link_with(model)
    results = []
    for terms in (*TERM_COUNTS, None):
        fixed = replace(settings, p1=model.p1, p2=model.p2, terms=terms)
        linkage = exact if terms is None else link_with(fit_model(visits, fixed))
        agreement = evaluate(linkage, Truth(exact.a, exact.b)).at(-np.inf)
        results.append(Truncation(terms, agreement, evaluate(linkage, truth) if truth else None))
    return results
