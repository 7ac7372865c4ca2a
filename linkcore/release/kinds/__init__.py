"""The kinds of table that can be released. Each module finishes a draft in its own way."""
