"""The validated table of who was where and when, and its bins."""
