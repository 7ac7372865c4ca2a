"""What the attacks share: blocking, scoring, assignment and beliefs."""
