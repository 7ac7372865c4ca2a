"""Identifiability: whose graph is isomorphic to nobody else's."""
