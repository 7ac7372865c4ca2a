"""The attacks on totals and flows."""
