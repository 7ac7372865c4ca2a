"""Recognising a person's graph among others."""
