"""A response's claims as the item view shows them: marked in the text, and listed with their evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from jurybox_core.claims import ClaimVerdict
from jurybox_core.jury import majority
from jurybox_proto.item_pb2 import ClaimRuling, Vote

DISPUTED = "disputed"
MAX_QUOTATIONS = 2
_TONES: dict[str, str] = {ClaimVerdict.SUPPORTED: "good", ClaimVerdict.UNSUPPORTED: "bad", DISPUTED: "open"}


class ClaimView(NamedTuple):
    number: int
    start: int
    end: int
    verdict: str
    tone: str
    # Who gave each verdict, if the judges differ.
    judges: dict[str, list[str]]
    evidence: list[str]
    misquoted_by: list[str]


def claim_views(votes: Sequence[Vote], seated: Collection[str]) -> list[ClaimView]:
    """Each claim takes the seated judges' majority or, where none of them ruled, all the judges'."""
    rulings: dict[tuple[int, int], dict[str, ClaimRuling]] = defaultdict(dict)
    for vote in votes:
        for ruling in vote.claims:
            rulings[ruling.start, ruling.end][vote.judge] = ruling
    return [_view(number, *span, rulings[span], seated) for number, span in enumerate(sorted(rulings), 1)]


def marked_pieces(text: str, claims: Sequence[ClaimView]) -> Iterator[tuple[str, ClaimView | None]]:
    """The whole text in order, each piece with its claim if it is one. The text may have been clipped."""
    position = 0
    for claim in claims:
        if position <= claim.start < len(text):
            yield text[position : claim.start], None
            yield text[claim.start : claim.end], claim
            position = claim.end
    yield text[position:], None


def _view(
    number: int, start: int, end: int, rulings: dict[str, ClaimRuling], seated: Collection[str]
) -> ClaimView:
    deciding = [each.verdict for judge, each in rulings.items() if judge in seated]
    deciding = deciding or [each.verdict for each in rulings.values()]
    verdict = majority(deciding) or DISPUTED
    # Judges can fail a response for different claims, and then none has a majority against it.
    if verdict != ClaimVerdict.UNSUPPORTED and ClaimVerdict.UNSUPPORTED in deciding:
        verdict = DISPUTED
    judges = defaultdict(list)
    for judge, ruling in rulings.items():
        judges[_in_words(ruling.verdict)].append(judge)
    quotations = dict.fromkeys(ruling.evidence for ruling in rulings.values() if ruling.evidence)
    return ClaimView(
        number,
        start,
        end,
        _in_words(verdict),
        _TONES.get(verdict, "plain"),
        dict(judges) if len(judges) > 1 else {},
        list(quotations)[:MAX_QUOTATIONS],
        [judge for judge, ruling in rulings.items() if ruling.evidence_not_found],
    )


def _in_words(verdict: str) -> str:
    return verdict.replace("_", " ")
