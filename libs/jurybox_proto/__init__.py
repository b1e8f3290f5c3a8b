"""Code generated from proto/. Run `make proto` to change it."""
