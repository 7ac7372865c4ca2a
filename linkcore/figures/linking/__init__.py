"""Figures of the Overlap and Linkage pages."""
