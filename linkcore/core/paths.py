"""Where the dashboard's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

DASHBOARD_DIR = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
"""Holds app.py, pages/, sample_data/ and .streamlit/: inside the wheel, or the checkout's root."""

ASSETS_DIR = _PACKAGE / "ui" / "assets"
"""The dashboard's style sheet, scripts and logo."""
