"""The other attacks on traces: addresses, stitching, earlier releases and matchers."""
