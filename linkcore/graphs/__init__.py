"""Mobility graphs: what the shape of a routine gives away with map and clock removed."""
