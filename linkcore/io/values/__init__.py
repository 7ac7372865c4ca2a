"""Turns ids, times and coordinates, however written, into arrays."""
