"""The combined attack, which weighs shared places, coincidences and clashes at many scales.

A clash is two records that are too far apart for one person to have made both. Of a pair's two
accounts, the quiet one has fewer events and the busy one more. `attack.py` runs these steps:

1. `spots` and `traces` reduce each account to its frequent places and its events.
2. `clock` finds any offset between the two files' clocks.
3. `candidates` picks the pairs worth scoring (blocking).
4. `scoring` gives each a log likelihood ratio, from a network that reads its `features`.
5. `events` corrects the ratios of doubtful pairs, by comparing their events one by one.
6. `poisson_mixture` mixes in the paper's score, if the files fit the paper's model.
7. `adaptation` learns which features matter in these files, and gives the final probabilities.

The weights file stores the names of the features. To change a feature's name or value, fit the
weights again.
"""
