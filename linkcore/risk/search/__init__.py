"""Looks for the most useful release that meets a need and passes."""
