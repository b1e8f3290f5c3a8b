"""The files that a report is handed over as, by a command or by a page."""
