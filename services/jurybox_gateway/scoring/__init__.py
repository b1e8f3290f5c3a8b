"""Score: one response, judged at once. The gateway asks the judges itself, since a task would be slow."""
