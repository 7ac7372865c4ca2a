"""Prepares the public data, and fits the weights that ship with Linkcore."""
