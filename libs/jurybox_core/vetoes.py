"""What one row of a veto check or rubric means for a release."""

from enum import StrEnum

from jurybox_core.measures import Finding, Result


class Veto(StrEnum):
    # A check or a reviewer found it, and the baseline is not known to have it.
    NEW = "veto_new"
    # Only the jury found it.
    UNCONFIRMED = "veto_unconfirmed"
    UNDECIDED = "veto_undecided"
    OVERTURNED = "veto_overturned"
    SHARED = "veto_shared"


def veto_of(before: Finding, after: Finding) -> Veto | None:
    if after.result is Result.UNDECIDED:
        return Veto.UNDECIDED
    if after.result is not Result.FAILED:
        return Veto.OVERTURNED if after.verdict is Result.FAILED else None
    if before.result is not Result.FAILED:
        return Veto.NEW if after.labelled else Veto.UNCONFIRMED
    # A false alarm on the baseline must not excuse a failure that a person has confirmed.
    return Veto.UNDECIDED if after.labelled and not before.labelled else Veto.SHARED
