"""What every layer uses: arrays, geometry, threads, errors and units."""
