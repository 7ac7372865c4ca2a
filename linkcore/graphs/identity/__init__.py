"""Whose graph has a shape of its own."""
