"""The three places that responses come from: a model, an HTTP endpoint and a file."""
