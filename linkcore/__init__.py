"""Re-identification risk in location data."""
