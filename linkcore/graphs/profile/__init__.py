"""The profile attack, and its fitted weights."""
