"""Attacks that link the people of one file to the people of another."""
