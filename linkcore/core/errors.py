"""The one family of errors. Each message names the cause and what the user can do about it."""

import difflib
from collections.abc import Collection, Iterable
from typing import Any


class LinkcoreError(Exception):
    """A problem that the user can mend. Show the message as plain text, never as Markdown."""


class InputError(LinkcoreError):
    """A file cannot be read, or two files cannot be used together."""

    preview: Any = None
    """The file's `Preview`, if it could be opened."""


class SettingsError(LinkcoreError):
    """A setting is out of range or contradicts another."""


class UnknownArgumentError(SettingsError, TypeError):
    """A function was given a keyword that it does not take."""


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."
            raise UnknownArgumentError(f"There is no setting named {name!r}. {hint}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise SettingsError("The seed must be a whole number, 0 or more.")
