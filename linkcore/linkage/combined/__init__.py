"""The combined attack: habits, coincidences and clashes, weighed at many scales at once."""
