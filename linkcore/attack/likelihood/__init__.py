"""The likelihood attack on traces, which works from the channel."""
