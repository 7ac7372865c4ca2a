"""The HTML record of an assessment."""
