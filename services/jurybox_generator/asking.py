"""Asking the generator's model for a JSON object of a known shape."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar

from jinja2 import Environment, FunctionLoader, StrictUndefined
from pydantic import BaseModel, ConfigDict, ValidationError

from jurybox.suite.generator_mistakes import generator_model
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE, FAILURE_CAUSE_UNREADABLE
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.completions import Completion
from jurybox_runtime.calls.json_replies import last_object
from jurybox_runtime.calls.model import Account, Answer, Question
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.judge_prompt.material import fenced
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.work.job import Job

REMINDER = (
    "\n\nReply with only the JSON object that was described, with every field filled in "
    "and any numbers as they were given."
)
# In a prompt's file, the fixed instructions stand above this line, for providers' prefix caches.
_DIVIDER = "\n---\n"


class Shape(BaseModel):
    """A reply's shape. Strict structured output needs the schema to forbid other keys."""

    model_config = ConfigDict(str_strip_whitespace=True, json_schema_extra={"additionalProperties": False})


S = TypeVar("S", bound=Shape)


def valid(shape: type[S], entry: object) -> S | None:
    try:
        return shape.model_validate(entry)
    except ValidationError:
        return None


def _source(name: str) -> str:
    file, _, part = name.partition("#")
    text = files(__package__).joinpath("prompts", file).read_text("utf-8")
    return text.split(_DIVIDER)[int(part or 0)]


_PROMPTS = Environment(
    loader=FunctionLoader(_source), trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
)
_PROMPTS.globals["fence"] = lambda name, text: fenced([(name, text)]).text


def render(name: str, **values: Any) -> str:
    return _PROMPTS.get_template(name).render(values).strip()


class Author:
    def __init__(self, callers: Callers, revision: Revision, budget: Budget | None = None) -> None:
        suite, run = revision.spec.suite, revision.key.of_run
        self.name = generator_model(suite)
        self._client = callers.model(run.project, self.name, suite.models[self.name])
        self._account = Account(Spender(run, "generator", self.name), budget or callers.budget(run, suite))

    async def ask(
        self,
        job: Job,
        prompt: str,
        values: dict[str, Any],
        shape: type[S],
        keep: Callable[[Answer[S]], list[Entry]],
        *,
        max_tokens: int,
        fault_in: Callable[[S], str | None],
    ) -> Answer[S]:
        """An outage pauses the run and is not kept, so that it uses up nobody's tries."""

        def read(completion: Completion) -> S:
            reply = valid(shape, last_object(completion.content))
            if reply is None:
                raise completion.error(
                    FAILURE_CAUSE_UNREADABLE, "The reply is not the JSON that was asked for."
                )
            if fault := fault_in(reply):
                raise completion.error(FAILURE_CAUSE_UNREADABLE, fault)
            return reply

        messages = [
            {"role": role, "content": render(f"{prompt}#{part}", **values)}
            for part, role in enumerate(("system", "user"))
        ]
        schema = {"name": shape.__name__.lower(), "strict": True, "schema": shape.model_json_schema()}
        defaults = {
            "temperature": 1,
            "max_tokens": max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        question = Question(messages, read, defaults, REMINDER)
        answer = await self._client.ask(
            job, self._account, question, lambda each: [] if _is_outage(each) else keep(each)
        )
        if answer.failure and _is_outage(answer):
            job.pause(f"The model {self.name} kept failing: {answer.failure.message}")
        return answer

    def insist(self, job: Job, answer: Answer[S], wanted: str) -> None:
        """For a call that the run cannot go on without."""
        if answer.failure:
            job.pause(f"The model {self.name} wrote no usable {wanted}. {answer.failure.message}")


def _is_outage(answer: Answer[Any]) -> bool:
    return answer.failure is not None and answer.failure.cause == FAILURE_CAUSE_UNAVAILABLE
