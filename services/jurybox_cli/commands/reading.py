"""runs, watch, cancel and report: the commands about runs that exist."""

from pathlib import Path

from jurybox.api import Api
from jurybox.phrases import word_for
from jurybox_cli.connection import connect
from jurybox_cli.delivery import deliver, report_of
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit, where_it_looked
from jurybox_cli.progress import follow
from jurybox_cli.terminal import age, say, show_table
from jurybox_gateway.pages.stages import doing
from jurybox_gateway.runs import REPORTING_KINDS
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RUN_STATE_RUNNING, Run, RunKind, RunState
from jurybox_proto.service_pb2 import CancelRunRequest, GetReportRequest, GetRunRequest, ListRunsRequest
from jurybox_runtime.settings import Settings

REPEAT = "repeat the command that started the run"


async def list_runs(settings: Settings, limit: int) -> Exit:
    async with connect(settings) as api:
        runs = (await api.list_runs(ListRunsRequest(page_size=limit))).runs
    if not runs:
        say(f"There are no runs yet. `jurybox init` writes an example.{where_it_looked(settings)}")
        return Exit.DONE
    rows = [
        [
            run.id,
            str(run.revision),
            run.suite,
            f"{run.target} ({word_for(RunKind, run.kind)})".strip()
            if run.children or not run.target
            else run.target,
            f"{run.cases:,}",
            age(run.create_time.seconds),
            _state(run),
        ]
        for run in runs
    ]
    show_table(["Run", "Revision", "Suite", "Target", "Cases", "Age", "State"], rows)
    return Exit.DONE


async def watch(settings: Settings, run_id: str) -> Exit:
    async with connect(settings) as api:
        run = await follow(api, await _named_or_latest(api, run_id))
        if run.kind in REPORTING_KINDS:
            return await deliver(api, await report_of(api, run), None, REPEAT)
    say(f"Run {run.id} is {_state(run)}. {run.state_reason}")
    return Exit.DONE if run.state == RUN_STATE_FINISHED else Exit.NO_ANSWER_YET


async def cancel(settings: Settings, run_id: str) -> Exit:
    async with connect(settings) as api:
        run = (await api.cancel_run(CancelRunRequest(run_id=run_id))).run
    if run.state == RUN_STATE_RUNNING:
        say(f"Run {run.id} will stop once its calls in flight are saved. To resume it, {REPEAT}.")
    else:
        say(f"Run {run.id} is {_state(run)}, so there is nothing to cancel.")
    return Exit.DONE


async def report(settings: Settings, run_id: str, revision: int, out: Path) -> Exit:
    check_writable(out)
    async with connect(settings) as api:
        run = await _named_or_latest(api, run_id)
        found = await api.get_report(GetReportRequest(run_id=run.id, revision=revision))
        return await deliver(api, found.report, out, REPEAT)


async def _named_or_latest(api: Api, run_id: str) -> Run:
    """Where the latest run is a part of a release, the release is what was meant."""
    run = (await api.get_run(GetRunRequest(run_id=run_id))).run
    return await _named_or_latest(api, run.parent) if run.parent and not run_id else run


def _state(run: Run) -> str:
    if run.state == RUN_STATE_RUNNING:
        return f"running ({doing(run).lower()})"
    return word_for(RunState, run.state).replace("_", " ")
