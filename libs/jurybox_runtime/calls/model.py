"""The one model client: a question goes in, and a saved answer or a saved failure comes out."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import orjson

from jurybox.phrases import word_for
from jurybox.suite.json_values import json_value
from jurybox_proto.item_pb2 import FAILURE_CAUSE_TRUNCATED, FAILURE_CAUSE_UNREADABLE, Failure, FailureCause
from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.adaptations import ROOM_PARAMETERS, Adaptation, adaptation_for, adapted
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.calls.completions import Completion, Message, read_completion
from jurybox_runtime.calls.endpoint import Endpoint
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.gen_ai import chat_attributes
from jurybox_runtime.calls.http import Http
from jurybox_runtime.calls.prices import cost
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.calls.transport import ChatConnection
from jurybox_runtime.calls.turn import MAX_READINGS, Turn
from jurybox_runtime.store.journal import Entry, Journal
from jurybox_runtime.work.job import Job

T = TypeVar("T")

MORE_ROOM = 4
_ALLOWED, _ALLOWED_OF_A_TARGET = frozenset(Adaptation), frozenset({Adaptation.MAX_COMPLETION_TOKENS})


@dataclass(frozen=True, slots=True)
class Question(Generic[T]):
    messages: Sequence[Message]
    # Raises a CallError for a reply that it cannot use.
    read: Callable[[Completion], T]
    # Sent unless the suite's entry says otherwise.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Added to the last message when the reply could not be read.
    reminder: str = ""
    # A target is tested with its own settings: no more room, and no parameter left out.
    exact: bool = False


@dataclass(slots=True)
class Answer(Generic[T]):
    value: T | None = None
    failure: Failure | None = None
    completion: Completion | None = None
    adaptations: list[str] = field(default_factory=list)
    latency_ms: float = 0


@dataclass(frozen=True)
class Account:
    """Who a call is charged to."""

    spender: Spender
    budget: Budget


def request_settings(model: Model) -> dict[str, Any]:
    """The part of each request's body that comes from the suite."""
    stated = {name: getattr(model, name) for name in ("temperature", "max_tokens") if model.HasField(name)}
    return {"model": model.model, **stated, **json_value(model.parameters)}


def _with_more_room(body: dict[str, Any]) -> dict[str, Any]:
    return body | {name: body[name] * MORE_ROOM for name in ROOM_PARAMETERS if name in body}


class ModelClient:
    def __init__(
        self, model: Model, endpoint: Endpoint, http: Http, access: Access, journal: Journal
    ) -> None:
        self._model = model
        self._endpoint = endpoint
        self._journal = journal
        self._connection = ChatConnection(http, access, model)
        self._settings = request_settings(model)
        self._adaptations: list[Adaptation] = []
        # Once a model has run out of room, it gets more from the start, and is not paid twice for each reply.
        self._needs_room = False

    async def ask(
        self, job: Job, account: Account, question: Question[T], keep: Callable[[Answer[T]], list[Entry]]
    ) -> Answer[T]:
        """Ask, and commit what `keep` makes of the answer together with what it cost."""
        answer: Answer[T] = Answer()
        entries: list[Entry] = []
        paid: list[Completion] = []
        body = {**question.defaults, **self._settings, "messages": question.messages}
        async with Turn(self._endpoint, job) as turn:
            if turn.call:
                turn.call.describe = partial(chat_attributes, body, paid)

            async def send(body: Mapping[str, Any]) -> Completion:
                await account.budget.check(job, self._endpoint.name, self._model)
                with job.in_one_piece() if paid else nullcontext():
                    completion = await self._complete(turn, body, question.exact, answer)
                usd = cost(self._model, completion.usage) if completion.usage else None
                account.budget.add(self._endpoint.name, usd)
                entries.append(account.spender.paid(completion.usage, usd))
                paid.append(completion)
                return completion

            try:
                await self._ask_until_read(send, body, question, answer)
                if turn.call and answer.failure and not turn.call.failure:  # a reply came, but is of no use
                    turn.call.failure = word_for(FailureCause, answer.failure.cause)
                entries += keep(answer)
            finally:
                if entries:
                    await self._journal.save(entries)
        return answer

    async def _ask_until_read(
        self, send: Any, body: dict[str, Any], question: Question[T], answer: Answer[T]
    ) -> None:
        if "max_completion_tokens" in body:
            body.pop("max_tokens", None)
        may_grow = not question.exact
        if may_grow and self._needs_room:
            body, may_grow = _with_more_room(body), False
        for _ in range(MAX_READINGS):
            try:
                answer.completion = completion = await send(body)
                completion.check(question.messages)
                answer.value, answer.failure = question.read(completion), None
                return
            except CallError as error:
                answer.failure = error.failure
            if answer.failure.cause == FAILURE_CAUSE_TRUNCATED and may_grow:
                body, may_grow, self._needs_room = _with_more_room(body), False, True
            elif answer.failure.cause == FAILURE_CAUSE_UNREADABLE:
                *earlier, last = question.messages
                body["messages"] = [*earlier, {**last, "content": last["content"] + question.reminder}]
            else:
                return

    async def _complete(
        self, turn: Turn, body: Mapping[str, Any], exact: bool, answer: Answer[T]
    ) -> Completion:
        allowed = _ALLOWED_OF_A_TARGET if exact else _ALLOWED
        sent = body

        async def post() -> Completion:
            nonlocal sent
            applied = [adaptation for adaptation in self._adaptations if adaptation in allowed]
            sent = adapted(body, applied) if applied else body
            answer.adaptations = [str(adaptation) for adaptation in applied]
            start = time.perf_counter()
            text = await self._connection.post(orjson.dumps(sent))
            answer.latency_ms = (time.perf_counter() - start) * 1000
            return read_completion(text)

        while True:
            try:
                return await turn.persist(post)
            except StatusError as error:
                adaptation = adaptation_for(error, sent)
                if adaptation is None or adaptation not in allowed:
                    raise
                self._adaptations = sorted({*self._adaptations, adaptation})
