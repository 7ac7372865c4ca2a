"""The Mobility graphs page."""
