"""Ways to divide the map."""
