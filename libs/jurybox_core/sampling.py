"""The order in which a run's cases are offered to reviewers. The random sample is its beginning."""

import hashlib
from collections.abc import Sequence

LABELLED_SHARE = 0.9
SHORT_STRETCH = 10


def priority(seed: str, position: int) -> int:
    """A case's place in the random order, lowest first. It fits a signed 64-bit column.

    The order is the same for every rubric, so a reviewer reads each sampled response once.
    """
    return int.from_bytes(hashlib.blake2b(f"{seed}/{position}".encode(), digest_size=7).digest())


def random_stretch(labelled: Sequence[bool], drawn_for: Sequence[bool], sample_size: int) -> int:
    """How many rows, from the start of the random order, have labels that can stand for the rest.

    Which rows get a label must not depend on what they say. So a stretch counts only if nine in ten
    of its rows are labelled, and it is the whole sample or ends at a row that was labelled because it
    was drawn (`drawn_for`). A short one counts only if no such label lies beyond it: a reviewer who
    marks nothing but failures may well have marked the first row.
    """
    longest = labels = drawn = 0
    all_drawn = sum(drawn_for)
    for length, (has_label, was_drawn) in enumerate(zip(labelled, drawn_for, strict=True), 1):
        labels, drawn = labels + has_label, drawn + was_drawn
        ends_well = length == sample_size or (was_drawn and (length >= SHORT_STRETCH or drawn == all_drawn))
        if ends_well and labels >= LABELLED_SHARE * length:
            longest = length
    return longest
