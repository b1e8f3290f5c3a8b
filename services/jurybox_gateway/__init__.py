"""The API: its handlers, and the servers in front of them."""
