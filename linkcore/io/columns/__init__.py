"""Works out which column of which table holds what."""
