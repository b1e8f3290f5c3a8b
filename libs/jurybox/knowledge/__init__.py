"""The knowledge base: finds documents, cuts them into passages, and retrieves the passages."""
