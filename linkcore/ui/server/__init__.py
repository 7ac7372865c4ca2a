"""The server's guards and its start."""
