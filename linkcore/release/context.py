"""The parts of a plan that are about the recipient: what they need, and on what terms."""

from dataclasses import dataclass
from datetime import date, datetime

from linkcore.core.errors import SettingsError
from linkcore.core.units import quoted
from linkcore.records.binning import WIDEST_CELL_M
from linkcore.records.time.calendars import PERIODS
from linkcore.release.protections.protection import Limits

RELEASE_MODELS = {
    "public": "Public: anyone can get it",
    "contract": "Under contract with a named recipient",
    "secure_access": "Secure access: it never leaves your control",
}


@dataclass(frozen=True)
class Need:
    """The coarsest place and time that the recipient can use. Only the search reads it."""

    cell_m: float | None = None
    period: str | None = None

    def __post_init__(self) -> None:
        if self.cell_m is not None:
            object.__setattr__(self, "cell_m", Limits(1, WIDEST_CELL_M)("cell_m", self.cell_m))
        if self.period not in (None, "all", *PERIODS):
            raise SettingsError(
                f"period must be one of all, {', '.join(PERIODS)}, not {quoted(self.period)}."
            )


@dataclass(frozen=True)
class Context:
    """For the report. None of it changes the verdict."""

    recipient: str = ""
    purpose: str = ""
    release_model: str = ""
    controls: str = ""
    review_date: date | None = None

    def __post_init__(self) -> None:
        if isinstance(self.controls, list) and all(isinstance(c, str) for c in self.controls):
            object.__setattr__(self, "controls", "; ".join(self.controls))
        for name in "recipient", "purpose", "release_model", "controls":
            if not isinstance(getattr(self, name), str):
                raise SettingsError(f"{name} under [context] must be text in quotation marks.")
        model = "_".join(self.release_model.lower().replace("-", " ").split())
        if model and model not in RELEASE_MODELS:
            raise SettingsError(f"release_model must be one of {', '.join(RELEASE_MODELS)}.")
        object.__setattr__(self, "release_model", model)
        object.__setattr__(self, "review_date", _day(self.review_date))


def _day(value: object) -> date | None:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return None if value in (None, "") else date.fromisoformat(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise SettingsError(
            f"review_date must be a date such as 2030-06-30, not {quoted(value)}."
        ) from None
