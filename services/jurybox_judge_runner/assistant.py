"""The model that points reviewers to claims and evidence, and suggests a label."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy import Connection
from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.scopes import task_for
from jurybox.suite.settled import anchors_in, rubric_named, scale_of
from jurybox_core.scale import Scale
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNREADABLE
from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import ASSISTANCE_STATE_FAILED, ASSISTANCE_STATE_READY, Assistance, Highlight
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.completions import Completion
from jurybox_runtime.calls.json_replies import last_object
from jurybox_runtime.calls.model import Account, Answer, Question
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.judges.forms import json_object, request_defaults
from jurybox_runtime.judges.replies import UnreadableError, read_verdict
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, Values, insert_or_replace
from jurybox_runtime.store.tables.judge_runner import assistance
from jurybox_runtime.work.job import HaltedError, Job, finish_all

MOST_HIGHLIGHTS = 8
MOST_QUOTED_WORDS = 200
REMINDER = "\n\nReply with only the JSON object, with its claims, reason and label."
_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "prompts"), trim_blocks=True, undefined=StrictUndefined
)


async def assist(database: Database, callers: Callers, job: Job) -> None:
    sitting, project = job.task.assist, job.key.project
    key = RevisionKey(project, sitting.run_id, sitting.revision)
    suite = (await database.read(read_revision, key)).spec.suite
    model = suite.models[suite.assistant]
    account = Account(Spender(key.of_run, "assistant", suite.assistant), callers.budget(key.of_run, suite))

    def saved(record: Record, made: Assistance) -> list[Entry]:
        return [(add_assistance, {"project": project, "key": record.item, "body": made.SerializeToString()})]

    def keep(record: Record, answer: Answer[Assistance]) -> list[Entry]:
        return saved(record, answer.value or _failed(answer.failure.message if answer.failure else ""))

    async def ask(record: Record) -> None:
        rubric, subject = rubric_named(suite, record.rubric), Subject(0, record, Case())
        instructions = _TEMPLATES.get_template("assistant.txt").render(
            rubric=rubric,
            anchors=anchors_in(rubric, record.locale),
            most=MOST_HIGHLIGHTS,
            task=task_for(rubric.scope, record),
        )
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": subject.material_with_claims.text},
        ]
        scale, url = scale_of(rubric), URL(model.base_url)
        question = Question(messages, partial(_read, subject, scale), _defaults(scale), REMINDER)
        try:
            # A run needs no assistant, so it was not refused for one that may not be called.
            callers.access.permit_host(url.host or "", url.port)
            await callers.model(project, suite.assistant, model).ask(
                job, account, question, partial(keep, record)
            )
        except (InputError, HaltedError) as error:
            await callers.journal.save(saved(record, _failed(str(error) or job.outcome.ending.reason)))

    await finish_all(map(ask, sitting.records))


def add_assistance(connection: Connection, rows: list[Values]) -> None:
    connection.execute(insert_or_replace(connection, assistance), rows)


def _failed(reason: str) -> Assistance:
    return Assistance(state=ASSISTANCE_STATE_FAILED, reason=reason)


def _defaults(scale: Scale) -> Any:
    claim = json_object(id={"type": "integer"}, evidence={"type": "string"})
    label = {"type": "string", "enum": list(scale.options)}
    return request_defaults(
        "assistance",
        json_object(claims={"type": "array", "items": claim}, reason={"type": "string"}, label=label),
    )


def _read(subject: Subject, scale: Scale, completion: Completion) -> Assistance:
    try:
        verdict = read_verdict(completion.content, scale, subject.material_with_claims.text)
    except UnreadableError as error:
        raise completion.error(FAILURE_CAUSE_UNREADABLE, str(error)) from None
    listed = (last_object(completion.content) or {}).get("claims")
    highlights = {
        each.start: each for each in _highlights(subject, listed if isinstance(listed, list) else [])
    }
    return Assistance(
        state=ASSISTANCE_STATE_READY,
        label=verdict.label,
        reason=verdict.reason,
        highlights=[highlights[start] for start in sorted(highlights)],
    )


def _highlights(subject: Subject, listed: list[Any]) -> Iterator[Highlight]:
    """A quotation that the context does not hold is never shown as evidence."""
    for entry in listed[:MOST_HIGHLIGHTS]:
        number = entry.get("id") if isinstance(entry, dict) else None
        if not (isinstance(number, int) and 1 <= number <= len(subject.claims)):
            continue
        claim = subject.claims[number - 1]
        highlight = Highlight(start=claim.start, end=claim.end)
        if words := str(entry.get("evidence") or "").split()[:MOST_QUOTED_WORDS]:
            quotation = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
            for index, passage in enumerate(subject.record.context):
                if found := quotation.search(passage.text):
                    highlight.passage, (highlight.evidence_start, highlight.evidence_end) = (
                        index,
                        found.span(),
                    )
                    break
        yield highlight
