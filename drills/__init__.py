"""Faults brought on real processes in the middle of a run. docs/faults.md has the method."""

import os

# The drills start programs while a gRPC client is busy, and gRPC would print a warning for each.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
