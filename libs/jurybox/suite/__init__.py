"""Suite files: reading them, and refusing the ones with mistakes."""
