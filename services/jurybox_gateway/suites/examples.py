"""The exchanges that an estimate is measured on."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, select

from jurybox.records.conversations import ASSISTANT, USER, is_scenario
from jurybox.suite.conversation_mistakes import most_turns
from jurybox.traffic import is_traffic
from jurybox_gateway.intake.rows import default_locale
from jurybox_gateway.suites.golden_index import GoldenIndex
from jurybox_gateway.suites.upload import KeptUpload, files_of
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, ENTRY_KIND_CASE
from jurybox_proto.record_pb2 import Passage, Record, Turn
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import FILE_ROLE_DOCUMENT, GoldenQuery
from jurybox_runtime.store.knowledge import MOST_CHARACTERS
from jurybox_runtime.store.rows import read_rows
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.gateway import runs

MEASURED = 60
ASSUMED_SENTENCES = 6
ASSUMED_RESPONSE = " ".join(
    ["This sentence stands in for one of those that the application will write."] * ASSUMED_SENTENCES
)
ASSUMED_PASSAGES = 6


@dataclass(frozen=True)
class Examples:
    by_locale: Counter[str]  # of all the cases
    cases: list[Record]  # some of them, as the target is sent them
    answered: list[Record]  # the same, as judges would see them
    basis: str


def examples_for(
    connection: Connection, upload: KeptUpload, index: GoldenIndex, suite: Suite, target: str
) -> Examples:
    locales = index.approved_by_locale(connection)
    _, lines = index.find(connection, GoldenQuery(approval=APPROVAL_APPROVED))
    spread = lines[:: len(lines) // MEASURED + 1]
    cases = [entry.record for entry in index.entries(connection, ENTRY_KIND_CASE, spread)]
    responses = list(islice(upload.recorded(target), MEASURED))
    if not cases or any(map(is_traffic, responses)):
        rows = {row.id or number: row.locale for number, row in enumerate(upload.recorded(target))}
        locales, cases = Counter(rows.values()), responses
    by_locale: Counter[str] = Counter()
    for locale, count in locales.items():
        by_locale[locale or default_locale(suite)] += count
    if responses:
        basis = "Responses are as long as the recorded ones."
    elif responses := _earlier_responses(connection, upload.project, suite.name, target):
        basis = "Responses and their passages are as long as in this target's last run."
    else:
        responses = [Record(response=ASSUMED_RESPONSE)]
        basis = (
            f"The target has not run yet, so a response is taken as {len(ASSUMED_RESPONSE.split())} words."
        )
    passages = _assumed_passages(upload)
    answered = []
    for number, case in enumerate(cases):
        given = responses[number % len(responses)]
        shown = {name: getattr(case, name) for name in ("input", "history", "reference", "locale")}
        context = given.context or case.context or passages
        answered.append(
            Record(**shown, response=given.response, tool_calls=given.tool_calls, context=context)
        )
        if is_scenario(case):  # played to its limit, with every turn as long as the first
            exchange = Turn(role=USER, content=case.input), Turn(role=ASSISTANT, content=given.response)
            answered[-1].MergeFrom(Record(history=exchange * (most_turns(case.scenario) - 1), all_turns=True))
    return Examples(by_locale, cases, answered, basis)


def _earlier_responses(connection: Connection, project: str, suite: str, target: str) -> list[Record]:
    query = select(runs.c.run, runs.c.cases).where(
        runs.c.project == project,
        runs.c.suite == suite,
        runs.c.target == target,
        runs.c.kind == RUN_KIND_EVALUATION,
    )
    run = connection.execute(query.order_by(runs.c.create_time.desc()).limit(1)).first()
    if run is None:
        return []
    rows = read_rows(
        connection, RunKey(project, run.run), list(range(0, run.cases, run.cases // MEASURED + 1))
    )
    return [record for row in rows if (record := row.record()).response]


def _assumed_passages(upload: KeptUpload) -> list[Passage]:
    """As many as a response usually draws from the documents, each of their average length."""
    documents = files_of(upload.kept, FILE_ROLE_DOCUMENT).values()
    if not documents:
        return []
    count = sum(document.count for document in documents)
    length = sum(document.text_bytes + len(document.name) * document.count for document in documents) // count
    return [Passage(text="x" * length)] * min(count, ASSUMED_PASSAGES, max(1, MOST_CHARACTERS // length))
