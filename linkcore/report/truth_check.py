"""Warns of a truth file that is probably wrong, as it would make every attack look harmless.

If both files number their people from 1, a truth with its columns swapped fits their ids perfectly.
Only the links can show the mistake.
"""

from linkcore.linkage.evaluation import Evaluation

_SURE = 0.9
_FEWEST_SURE_LINKS = 10
_LEAST_CONFIRMED = 0.25


def doubt_about_truth(evaluation: Evaluation) -> str:
    """A warning if the truth contradicts most of the links that the attack is sure of, or ""."""
    if (probability := evaluation.linkage.probability) is None:
        return ""
    right = evaluation.right[(probability > _SURE) & ~evaluation.unknown]
    if len(right) < _FEWEST_SURE_LINKS or right.mean() >= _LEAST_CONFIRMED:
        return ""
    return (
        f"The truth file may be wrong: it confirms only {right.sum():,} of {len(right):,} links "
        f"that the attack rates above {_SURE:.0%}. Check that it is for these two files and that "
        "its columns are not swapped, before you trust any count that it gives."
    )
