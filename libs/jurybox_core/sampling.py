"""The order in which a run's cases are offered to reviewers. The random sample is its beginning."""

import hashlib


def priority(seed: str, position: int) -> int:
    """A case's place in the random order, lowest first. It fits a signed 64-bit column.

    The order is the same for every rubric, so a reviewer reads each sampled response once.
    """
    return int.from_bytes(hashlib.blake2b(f"{seed}/{position}".encode(), digest_size=7).digest())
