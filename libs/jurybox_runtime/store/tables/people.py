"""Who may sign in. The gateway writes these."""
