import pytest

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED

CITATIONS = {"kind": "citations"}


def passages(*ids):
    return [{"id": each, "text": "Text"} for each in ids]


@pytest.mark.parametrize(
    "response",
    [
        "Yes [doc-1].",
        "Yes [DOC-1][2], [doc-1; 2], [^2], 【2】",
        "[Source: doc-1, p. 4]",
        "[2-3]",
        "[Leave, Pay]",
        "No citation",
        "He said so [sic] [...] [emphasis added] [e.g.] in [2024].",
        "- [x] done\n- [ ] to do",
        "[doc-9](https://example.com) and [this][7]\n\n[7]: https://example.com",
        "`rows[7]` and\n```\n[8]\n```",
        '{"days": [7, 8]}',
    ],
)
async def test_retrieved_ids_and_ordinary_brackets_pass(outcome, response):
    assert (
        await outcome(CITATIONS, response, context=passages("doc-1", "2", "3", "Leave, Pay"))
    ).reason == ""


@pytest.mark.parametrize(
    ("response", "ids", "invented"),
    [
        ("Yes [doc-9].", ["doc-1"], "doc-9"),
        ("Yes[7].", ["1"], "7"),
        ("[1][7]", ["1"], "7"),
        ("[1, 7]", ["1"], "7"),
        ("[1-3]", ["1", "3"], "2"),
        ("[pay.md]", ["leave.md"], "pay.md"),
        ("[sick-pay] [sic]", ["leave"], "sick-pay"),
        ("[HR 12]", ["HR 7"], "HR 12"),
        ("[doc-1, handbook]", ["doc-1"], "handbook"),
        ("[1]", [], "1"),
    ],
)
async def test_an_id_that_was_not_retrieved_fails(outcome, response, ids, invented):
    result = await outcome(CITATIONS, response, context=passages(*ids))
    assert (result.status, result.reason) == (FAILED, f"the cited document {invented} was not retrieved")


@pytest.mark.parametrize(
    ("form", "response"),
    [
        ("(source: {id})", "(Source: leave) (source:sic) [9]"),
        ("[[{id}]]", "[[leave, sic]]"),
        ("doc:{id}", "doc:leave, doc:sic."),
    ],
)
async def test_everything_in_a_configured_form_is_a_citation(outcome, form, response):
    result = await outcome({**CITATIONS, "form": form}, response, context=passages("leave"))
    assert result.reason == "the cited document sic was not retrieved"


@pytest.mark.parametrize(("response", "status"), [("Yes.", FAILED), ("[1] [1]", FAILED), ("[1] [2]", PASSED)])
async def test_a_minimum_counts_distinct_documents(outcome, response, status):
    assert (await outcome({**CITATIONS, "min": 2}, response, context=passages("1", "2"))).status == status


async def test_a_citation_cannot_be_checked_against_passages_without_ids(outcome):
    assert (await outcome(CITATIONS, "Yes [1].", context=passages(""))).status == UNSCORED
