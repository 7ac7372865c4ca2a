"""Counts with a guarantee of differential privacy for the person."""
