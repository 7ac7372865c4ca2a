"""Scores attacks against the truth, and turns the counts into a verdict."""
