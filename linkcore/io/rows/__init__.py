"""Reads every row, drops the bad ones, and judges what is left."""
