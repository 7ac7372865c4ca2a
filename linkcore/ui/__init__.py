"""Shared widgets and state. Only this package, app.py and pages/ import Streamlit."""
