"""Settings for all tests."""

from hypothesis import settings

# The same examples on every run, and no deadline: the first call of a kernel compiles it.
settings.register_profile("linkcore", derandomize=True, deadline=None, database=None)
settings.load_profile("linkcore")
