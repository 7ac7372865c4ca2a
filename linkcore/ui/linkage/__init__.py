"""The Linkage page."""
