"""The HTML report, the recipient's note, and warnings that pages and commands share."""
