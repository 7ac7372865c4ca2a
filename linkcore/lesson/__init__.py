"""The classroom tour's examples: fixed, synthetic, and worked by the same code as any real file."""
