"""Projects, their tokens, and deleting what they hold."""
