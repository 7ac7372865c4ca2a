"""Differential privacy for the person. The kinds that count apply it."""

from linkcore.core.errors import SettingsError
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import (
    COUNTED,
    Limits,
    Protection,
)


def promise_privacy(draft: Draft, epsilon: float, secret: bytes) -> Draft:
    """Refuses whatever would let one person's data change what is done with the others'."""
    unfit = [name for name in ("min_visitors", "min_category", "last_days") if name in draft.chosen]
    if "drop_night_hours" in draft.chosen and not draft.original.timezone:
        unfit.append("drop_night_hours without a time zone")
    if unfit:
        raise SettingsError(
            f"{unfit[0]} depends on everyone's data, which would break the guarantee of epsilon. "
            "Leave one of the two out."
        )
    if draft.lat is not None and not draft.channel.areas:
        raise SettingsError("epsilon needs zones to count in. Give cell_m, or a file of zones.")
    return draft


PROTECTION = Protection(
    "epsilon",
    promise_privacy,
    Limits(0.01, 100),
    "Noise with a guarantee (ε)",
    "ε = {:g}".format,
    "noise with a guarantee of {}",
    "Differential privacy: the counts get enough noise that no one person changes what can be "
    "learnt from them by much. A smaller ε is a stronger guarantee and more noise.",
    (8, 5, 3, 2, 1, 0.5, 0.25, 0.1),
    kinds=COUNTED,
)
