"""A baseline whose responses are those of an earlier run, which is only read."""

from collections import defaultdict

from sqlalchemy import Connection

from jurybox.batches import in_pages
from jurybox.errors import InputError
from jurybox.suite.policy import PAIRS
from jurybox_core.digest import digest
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.runs import read_run
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION, RUN_STATE_RUNNING, Run
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.store.content import conversation_key
from jurybox_runtime.store.rows import PAGE, all_rows, read_rows
from jurybox_runtime.store.statements import RunKey


def earlier_run(connection: Connection, project: str, run_id: str, suite: str) -> Run:
    run = read_run(connection, project, run_id)
    if run.children:
        run = read_run(connection, project, run.children[1])
    if run.kind != RUN_KIND_EVALUATION or run.role == PAIRS or run.suite != suite:
        raise InputError(f"Run {run_id} did not test a target of the suite {suite}, so it is no baseline.")
    if run.state == RUN_STATE_RUNNING:
        raise InputError(f"Run {run_id} is still running. It can be a baseline once it has stopped.")
    return run


def copy_responses(connection: Connection, project: str, run: Run, cases: Spool[Case]) -> int:
    """Give each case the response to the same question, and return how many found one.

    An id may have passed to another question since, so it only chooses among repeats.
    """
    key = RunKey(project, run.id)
    offered: dict[str, dict[str, int]] = defaultdict(dict)
    for row in all_rows(connection, key):
        if row.outline.item:
            offered[_question(row.case.record)][row.case.record.id] = row.outline.position
    asked = [(_question(case.record), case.record.id) for case in cases]
    sources = [offered[question].pop(case_id, None) for question, case_id in asked]
    for position, (question, _) in enumerate(asked):
        if sources[position] is None and (left := offered[question]):
            sources[position] = left.pop(next(iter(left)))
    found = [(position, source) for position, source in enumerate(sources) if source is not None]
    for some in in_pages(found, PAGE):
        wanted = {source: position for position, source in some}
        for row in read_rows(connection, key, wanted):
            case = cases[position := wanted[row.outline.position]]
            case.MergeFrom(Case(recorded=row.response))
            cases[position] = case
    return len(found)


def _question(case: Record) -> str:
    return digest(conversation_key(case), case.locale, *(passage.text for passage in case.context))
