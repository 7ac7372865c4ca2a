"""Small files for a visitor to upload."""

import pandas as pd

from linkcore.io.samples import DEFAULT_SAMPLE, load_sample


def sample_frames(people):
    """The default sample's records of this many people who are in both files, and the truth."""
    study = load_sample(DEFAULT_SAMPLE)
    truth = pd.DataFrame(
        {
            "user_a": study.a.user_ids[study.truth.a[:people]],
            "user_b": study.b.user_ids[study.truth.b[:people]],
        }
    )
    a, b = (file.to_frame().astype({"user": str}) for file in (study.a, study.b))
    return a[a.user.isin(truth.user_a)], b[b.user.isin(truth.user_b)], truth
