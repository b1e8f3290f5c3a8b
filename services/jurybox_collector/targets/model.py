"""A target that is a model behind an OpenAI-compatible endpoint."""

from collections.abc import Iterator
from typing import Any

from jurybox.records import tool_calls
from jurybox_collector.targets.base import Exchange, Keep, Talk
from jurybox_collector.targets.filling import fill_text
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNREADABLE
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.calls.completions import Completion
from jurybox_runtime.calls.model import Account, Answer, ModelClient, Question
from jurybox_runtime.work.job import Job


class ModelTarget:
    def __init__(self, client: ModelClient, account: Account, system: str) -> None:
        self._client = client
        self._account = account
        self._system = system

    async def respond(self, job: Job, case: Case, keep: Keep) -> Exchange:
        messages = list(_messages(case.record))
        if self._system:
            messages.insert(0, {"role": "system", "content": fill_text(self._system, case.record)})
        question = Question(messages, _read, exact=True)
        answer = await self._client.ask(job, self._account, question, lambda answer: keep(_response(answer)))
        response = _response(answer)
        return Exchange(response, answer.completion.raw if answer.completion else response.failure.raw_reply)

    def new_conversation(self) -> Talk:
        async def talk(job: Job, case: Record) -> Response:
            return (await self.respond(job, Case(record=case), lambda _: [])).response

        return talk


def _messages(case: Record) -> Iterator[dict[str, Any]]:
    """An earlier turn's calls go before its words, each with a result, as the chat API requires."""
    for number, turn in enumerate(case.history):
        for step, call in enumerate(turn.tool_calls):
            name, function = (
                f"call{number:03}{step:02}",
                {"name": call.name, "arguments": call.arguments or "{}"},
            )
            made = [{"id": name, "type": "function", "function": function}]
            yield {"role": "assistant", "content": "", "tool_calls": made}
            yield {"role": "tool", "tool_call_id": name, "content": call.result}
        if turn.content or not turn.tool_calls:
            yield {"role": turn.role, "content": turn.content}
    yield {"role": "user", "content": case.input}


def _read(completion: Completion) -> Response:
    # Declining is what the application says to its user, so it is a response like any other.
    text = completion.content or completion.refusal
    try:
        calls = tool_calls(completion.tool_calls) if completion.tool_calls else []
    except ValueError as error:
        raise completion.error(FAILURE_CAUSE_UNREADABLE, f"The tool calls cannot be read: {error}") from None
    if not text.strip() and not calls:
        raise completion.error(FAILURE_CAUSE_UNREADABLE, "The reply is empty.")
    return Response(text=text, tool_calls=calls)


def _response(answer: Answer[Response]) -> Response:
    if answer.value is None:
        return Response(failure=answer.failure)
    answer.value.latency_ms = answer.latency_ms
    return answer.value
