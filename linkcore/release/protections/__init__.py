"""What can be done to a file before it is shared. Each protection is one module here."""

from typing import Any

from linkcore.core.errors import check_keywords
from linkcore.release.protections import (
    bands,
    cap,
    cells,
    last_days,
    minimum,
    night,
    noise,
    period,
    privacy,
    rare_pairs,
    rare_places,
    rare_values,
    rotation,
    sampling,
    top_places,
    windows,
)

_IN_ORDER = (
    top_places,
    last_days,
    night,
    sampling,
    cap,
    noise,
    cells,
    windows,
    period,
    bands,
    rare_values,
    rare_places,
    rare_pairs,
    minimum,
    privacy,
    rotation,
)
PROTECTIONS = {module.PROTECTION.name: module.PROTECTION for module in _IN_ORDER}
"""In the order in which they apply: rows are chosen by their true times and places, then blurred,
and the minimums go last, so that their promise holds of what is published."""


class Protections:
    """The setting of each protection, as an attribute of its name. None leaves it off.

    >>> Protections(cell_m=2000).describe(), Protections().cell_m
    ('Cells of 2 km', None)
    """

    def __init__(self, **settings: Any) -> None:
        check_keywords(settings, PROTECTIONS)
        checked = {
            name: protection.check(name, settings[name])
            for name, protection in PROTECTIONS.items()
            if settings.get(name) is not None
        }
        self._settings = {name: value for name, value in checked.items() if value is not None}

    def __getattr__(self, name: str) -> Any:
        if name not in PROTECTIONS:
            raise AttributeError(name)
        return self._settings.get(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Protections) and self._settings == other._settings

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"Protections({', '.join(f'{k}={v!r}' for k, v in self._settings.items())})"

    @property
    def chosen(self) -> dict[str, Any]:
        """The protections that are on, by name, in the order in which they apply."""
        return dict(self._settings)

    def updated(self, **settings: Any) -> "Protections":
        return Protections(**self._settings | settings)

    def describe(self) -> str:
        phrases = [
            PROTECTIONS[name].phrase.format(PROTECTIONS[name].amount(setting))
            for name, setting in self._settings.items()
        ]
        text = ", ".join(phrases) or "no protections"
        return text[0].upper() + text[1:]
