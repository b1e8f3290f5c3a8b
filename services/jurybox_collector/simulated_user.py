"""The model that plays the user. It knows its scenario and what was said, and no rubric or reference."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from jurybox.language import language_name
from jurybox.records.conversations import USER
from jurybox.records.json_text import well_formed
from jurybox.suite.conversation_mistakes import described, most_turns, simulated_user
from jurybox.suite.settled import NO_LOCALE
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNREADABLE
from jurybox_proto.record_pb2 import Record, Turn
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.completions import Completion
from jurybox_runtime.calls.json_replies import last_object
from jurybox_runtime.calls.model import Account, Answer, Question
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.judge_prompt.material import fenced
from jurybox_runtime.judges.forms import json_object, request_defaults
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.work.job import Job

REMINDER = '\n\nReply with only the JSON object: {"done": false, "message": "..."}.'
_DEFAULTS = request_defaults("user_turn", json_object(done={"type": "boolean"}, message={"type": "string"}))
_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "prompts"), trim_blocks=True, undefined=StrictUndefined
)


class SimulatedUser:
    def __init__(self, callers: Callers, run: RunKey, suite: Suite) -> None:
        self.name = simulated_user(suite)
        self._client = callers.model(run.project, self.name, suite.models[self.name])
        self._account = Account(Spender(run, "simulated user", self.name), callers.budget(run, suite))
        self._personas = {each.name: described(each) for each in suite.personas}

    async def next_line(self, job: Job, case: Record, said: Sequence[Turn]) -> Answer[str]:
        """The line is empty once the user is done."""
        scenario = case.scenario
        instructions = _TEMPLATES.get_template("user.txt").render(
            persona=self._personas.get(scenario.persona, scenario.persona).strip(),
            goal=scenario.goal.strip(),
            language="" if case.locale == NO_LOCALE else language_name(case.locale),
            turns=most_turns(scenario),
        )
        seen = fenced([("you" if turn.role == USER else "application", turn.content) for turn in said])
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": seen.text}]
        return await self._client.ask(
            job, self._account, Question(messages, _read, _DEFAULTS, REMINDER), lambda _: []
        )


def _read(completion: Completion) -> str:
    match last_object(completion.content):
        case {"done": True}:
            return ""
        case {"message": str(message)} if message.strip():
            return well_formed(message.strip())
    raise completion.error(FAILURE_CAUSE_UNREADABLE, "The reply has no message, and does not say it is done.")
