"""The one family of errors. Each message names the cause and what the user can do about it."""


class LinkcoreError(Exception):
    """A problem that the user can mend. Show the message as plain text, never as Markdown."""


class InputError(LinkcoreError):
    """A file cannot be read, or two files cannot be used together."""


class SettingsError(LinkcoreError):
    """A setting is out of range or contradicts another."""


def check_seed(seed: int) -> None:
    if seed < 0:
        raise SettingsError("The seed must be a whole number, 0 or more.")
