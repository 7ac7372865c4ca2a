"""Synthetic pairs of files, with the truth about who is who."""
