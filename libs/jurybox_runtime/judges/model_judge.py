"""A judge that is a model."""

from functools import partial

import orjson

from jurybox_core.digest import digest
from jurybox_proto import suite_pb2
from jurybox_proto.bus_pb2 import Outcome
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNREADABLE, Vote
from jurybox_runtime.calls.cache import Reply, cache_entry
from jurybox_runtime.calls.completions import Completion
from jurybox_runtime.calls.model import Account, Answer, ModelClient, Question, request_settings
from jurybox_runtime.judge_prompt import instructions_for
from jurybox_runtime.judges.ballots import Ballot
from jurybox_runtime.judges.forms import form_of
from jurybox_runtime.judges.replies import UnreadableError
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.content import message_digest, model_key
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.telemetry.calls import case_position
from jurybox_runtime.work.job import Job


class ModelJudge:
    def __init__(
        self,
        name: str,
        rubric: suite_pb2.Rubric,
        suite: suite_pb2.Suite,
        client: ModelClient,
        account: Account,
    ) -> None:
        self.name = name
        self.rubric = rubric.name
        self._rubric = rubric
        self._form = form_of(rubric)
        self._judge = suite.judges[name]
        self._client = client
        self._account = account
        model = suite.models[suite.judges[name].model]
        self._model_key = model_key(model)
        settings = orjson.dumps(
            {**self._form.defaults, **request_settings(model)}, option=orjson.OPT_SORT_KEYS
        )
        self._settings_digest = digest(model.base_url, settings)
        self._instructions: dict[str, tuple[str, str]] = {}
        self.version = digest(self._instructions_in("")[1], message_digest(*rubric.anchors))

    def ballot(self, job: Job, subject: Subject) -> Ballot:
        epoch = job.task.plan.epochs[self._model_key].id
        fixed, material = self._instructions_in(subject.record.locale)[1], self._form.material(subject)
        return Ballot(
            self, subject, epoch, digest(f"{epoch}/{fixed}/{material.digest}/{subject.case.repeat}")
        )

    async def cast(self, job: Job, ballot: Ballot, free: list[Entry]) -> Vote:
        if vote := self._form.foregone(ballot.subject):
            free += ballot.entries(vote)
        elif vote := self._cached_vote(ballot):
            free += *ballot.entries(vote), self._account.spender.spared()
        else:
            vote = await self._ask(job, ballot)
        self.watch(job, vote.served_model)
        return vote

    def watch(self, job: Job, served_model: str) -> None:
        tested = job.task.plan.epochs[self._model_key].served_models
        if job.task.HasField("score") and tested and served_model not in ("", *tested):
            job.interrupt(Outcome(changed_models=[self._model_key]))

    def _cached_vote(self, ballot: Ballot) -> Vote | None:
        if ballot.cached is None:
            return None
        try:
            vote = self._form.read(ballot.cached.text, ballot.subject)
        except UnreadableError:  # an earlier release read it more leniently
            return None
        return _with_reply(vote, ballot.cached, cached=True)

    async def _ask(self, job: Job, ballot: Ballot) -> Vote:
        subject, form = ballot.subject, self._form
        case_position.set(subject.slot)
        messages = [
            {"role": "system", "content": self._instructions_in(subject.record.locale)[0]},
            {"role": "user", "content": form.material(subject).text},
        ]
        vote = Vote()

        def keep(answer: Answer[Vote]) -> list[Entry]:
            nonlocal vote
            if answer.value is None or answer.completion is None:
                vote = Vote(failure=answer.failure, adaptations=answer.adaptations)
                vote.raw_reply, vote.failure.raw_reply = vote.failure.raw_reply, ""
                return ballot.entries(vote)
            reply = Reply(answer.completion.content, answer.completion.served_model, answer.adaptations)
            vote = _with_reply(answer.value, reply, cached=False)
            return [*ballot.entries(vote), cache_entry(job.key.project, ballot.cache_key, reply)]

        question = Question(messages, partial(self._read, subject), form.defaults_for(subject), form.reminder)
        await self._client.ask(job, self._account, question, keep)
        return vote

    def _read(self, subject: Subject, completion: Completion) -> Vote:
        if completion.refusal:
            raise completion.error(FAILURE_CAUSE_UNREADABLE, "The judge refused.")
        try:
            return self._form.read(completion.content, subject)
        except UnreadableError as error:
            raise completion.error(FAILURE_CAUSE_UNREADABLE, str(error)) from None

    def _instructions_in(self, locale: str) -> tuple[str, str]:
        """The text, and a hash of it with the endpoint and settings."""
        if locale not in self._instructions:
            text = instructions_for(self._rubric, self._judge, locale)
            self._instructions[locale] = text, digest(self._settings_digest, text)
        return self._instructions[locale]


def _with_reply(vote: Vote, reply: Reply, *, cached: bool) -> Vote:
    vote.raw_reply, vote.served_model, vote.cached = reply.text, reply.served_model, cached
    vote.adaptations.extend(reply.adaptations)
    return vote
