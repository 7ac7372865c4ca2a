"""What each attacker achieves against a release of traces."""
