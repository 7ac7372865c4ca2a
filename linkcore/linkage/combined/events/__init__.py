"""The second stage of the combined attack, which compares doubtful pairs event by event."""
