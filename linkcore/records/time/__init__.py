"""Calendars and local clocks."""
