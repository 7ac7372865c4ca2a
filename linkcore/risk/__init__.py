"""Who a release exposes, to which attacker, and the verdict."""
