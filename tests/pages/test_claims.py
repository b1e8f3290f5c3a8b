"""Claims, marked in the response."""

import pytest

from jurybox_gateway.pages.claim_view import claim_views, marked_pieces
from jurybox_proto.item_pb2 import ITEM_STATUS_JURY, ClaimRuling, Item, Vote
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import Report, RubricResult

RESPONSE = "😀 Yes. <script>No</script>"


def vote(judge, *verdicts, **more):
    spans = zip([(0, 6), (7, len(RESPONSE))], verdicts, strict=False)
    claims = [ClaimRuling(start=start, end=end, verdict=each, **more) for (start, end), each in spans]
    return Vote(judge=judge, label="fail", claims=claims)


@pytest.mark.parametrize(
    ("verdicts", "seated", "shown"),
    [
        (["unsupported", "unsupported", "supported"], "abc", "unsupported"),
        (["supported", "supported", "unsupported"], "abc", "disputed"),
        (["supported", "unsupported", "unsupported"], "a", "supported"),
        (["supported", "not_checkable", "not_checkable"], "", "not checkable"),
        (["supported", "not_checkable"], "ab", "disputed"),
    ],
)
def test_a_claim_is_marked_by_the_seated_judges_and_no_objection_of_theirs_is_hidden(verdicts, seated, shown):
    (view,) = claim_views([vote(*each) for each in zip("abc", verdicts, strict=False)], set(seated))
    assert view.verdict == shown


@pytest.mark.parametrize("length", [0, 3, 7, 10, len(RESPONSE)])
def test_marking_keeps_the_text_however_it_was_clipped(length):
    views = claim_views([vote("a", "supported", "unsupported")], {"a"})
    assert "".join(piece for piece, _ in marked_pieces(RESPONSE[:length], views)) == RESPONSE[:length]


async def test_each_mark_says_its_verdict_in_words_and_has_its_evidence(open_report):
    rubric = RubricResult(
        name="facts", locale="und", mode="claims", options=["pass", "fail"], passing=["pass"]
    )
    votes = [
        vote("a", "supported", "unsupported", evidence="<i>Quoted</i>"),
        vote("b", "supported", "unsupported", evidence_not_found=True),
    ]
    record = Record(id="1", input="Well?", response=RESPONSE)
    item = Item(
        record=record, rubric="facts", status=ITEM_STATUS_JURY, label="fail", passed=False, votes=votes
    )
    page = await open_report(Report(rubrics=[rubric]), [item])
    assert await page.locator(".response mark").all_text_contents() == [
        "😀 Yes. 1 supported",
        "<script>No</script> 2 unsupported",
    ]
    assert await page.locator(".evidence q").all_text_contents() == ["<i>Quoted</i>"] * 2
    assert "b quoted words that are not in the context" in await page.locator(".claims").text_content()
