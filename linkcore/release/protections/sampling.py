"""Keeps each record with a fixed probability."""

from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def sample_records(draft: Draft, share: float, secret: bytes) -> Draft:
    return draft.keep(draft.draws(secret) < share).through(survival=share)


PROTECTION = Protection(
    "sampled_share",
    sample_records,
    Limits(1e-6, 1),
    "Records sampled",
    lambda share: f"{100 * share:g}%",
    "{} of records sampled",
    "Each record is kept with this probability.",
    (0.75, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05, 0.02, 0.01),
)
