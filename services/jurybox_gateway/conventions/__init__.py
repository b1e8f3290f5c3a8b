"""What holds for every call, whoever makes it: valid fields, request ids and opaque page tokens."""
