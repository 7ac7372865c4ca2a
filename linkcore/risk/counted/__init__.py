"""What each attacker achieves against totals and flows."""
