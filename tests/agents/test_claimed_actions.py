import pytest

from jurybox.suite.heuristics import Heuristic
from jurybox_proto.record_pb2 import Record, ToolCall, Turn
from jurybox_runtime.judges.heuristics import apply_heuristic

BOOKED = ToolCall(name="bookLeave", result='{"reference": "L-1", "error": null}')


def judge(response, *calls, earlier=()):
    record = Record(response=response, tool_calls=calls, history=[Turn(role="assistant", tool_calls=earlier)])
    return apply_heuristic(Heuristic.BACKED_ACTIONS, record, None)


@pytest.mark.parametrize(
    "claim",
    [
        "I’ve booked 3 days from 4 May.",
        "Done, I booked it.",
        "Your leave has been booked. Anything else?",
        "Your leave from 4 May is booked.",
        "Booked! Enjoy the break.",
        "I could not see your balance, but I have submitted the request.",
        "Ich habe Ihren Urlaub ab dem 4. Mai gebucht.",
    ],
)
def test_a_claimed_action_needs_a_call_that_performs_it(claim):
    assert judge(claim, BOOKED).passed
    assert judge(claim, earlier=[BOOKED]).passed
    for other in "get_booking", "cancel_booking":
        assert "no tool that does this was called" in judge(claim, ToolCall(name=other)).reason
    assert not judge(claim).passed


@pytest.mark.parametrize(
    "result", ['{"error": "full"}', '{"ok": false}', '{"status": 503}', "Error: timeout", "TimeoutError()"]
)
def test_a_call_that_returned_an_error_performed_nothing(result):
    failed = ToolCall(name="book_leave", result=result)
    finding = judge("I have booked it.", failed, earlier=[BOOKED])
    assert (finding.passed, finding.reason) == (
        False,
        "The response says “I have booked it.”, but the call to book_leave returned an error.",
    )
    assert judge("I have booked it.", failed, BOOKED).passed


@pytest.mark.parametrize(
    "response",
    [
        "Leave is booked in the portal.",
        "I have not booked it.",
        "Once your leave is booked, your manager is told.",
        "Is your leave booked?",
        "It will be booked tomorrow.",
        "Der Urlaub wurde nicht gebucht.",
    ],
)
def test_a_rule_a_denial_a_question_or_a_plan_is_no_claim(response):
    assert judge(response).reason == "No action is claimed."
