"""The attacks, theory and experiments of Riederer et al. (2016)."""
