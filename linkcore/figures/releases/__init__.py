"""Figures of the Verdict and What if pages, and of the report."""
