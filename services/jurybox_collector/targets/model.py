"""A target that is a model behind an OpenAI-compatible endpoint."""

from jurybox.records import tool_calls
from jurybox_collector.targets.base import Exchange, Keep
from jurybox_collector.targets.filling import conversation, fill_text
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNREADABLE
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
        messages = conversation(case.record)
        if self._system:
            messages.insert(0, {"role": "system", "content": fill_text(self._system, case.record)})
        question = Question(messages, _read, exact=True)
        answer = await self._client.ask(job, self._account, question, lambda answer: keep(_response(answer)))
        response = _response(answer)
        return Exchange(response, answer.completion.raw if answer.completion else response.failure.raw_reply)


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
