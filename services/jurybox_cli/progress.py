"""Following a run: a bar on a terminal, and a line now and then in a log."""

import asyncio
import time

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from jurybox.api import Api
from jurybox_cli.terminal import console, plain, say
from jurybox_gateway.pages.stages import STAGES, doing
from jurybox_proto import run_pb2
from jurybox_proto.service_pb2 import CancelRunRequest, WatchRunRequest
from jurybox_runtime.settings import Settings

REPEAT = "repeat this command"
LOG_EVERY_SECONDS = 10


async def follow(api: Api, run: run_pb2.Run) -> run_pb2.Run:
    """Returns the run once it has stopped."""
    output = console(errors=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=output, transient=True, refresh_per_second=4)
    task = bar.add_task(STAGES[run.stage], total=None)
    logged, stage, notice = time.monotonic(), run.stage, ""
    if output.is_terminal:
        bar.start()
    try:
        async for change in api.watch_run(WatchRunRequest(run_id=run.id)):
            run = change.run
            if run.state != run_pb2.RUN_STATE_RUNNING:
                continue
            if run.state_reason and run.state_reason != notice:
                output.print(plain(notice := run.state_reason), soft_wrap=True)
            if run.stage != stage:
                bar.reset(task, total=run.total, description=STAGES[stage := run.stage])
            bar.update(task, completed=run.done)
            if not output.is_terminal and time.monotonic() - logged > LOG_EVERY_SECONDS:
                output.print(doing(run))
                logged = time.monotonic()
    finally:
        if output.is_terminal:
            bar.stop()
    return run


async def see_through(
    settings: Settings, api: Api, run: run_pb2.Run, *, needs_this_process: bool = False
) -> run_pb2.Run:
    """Follow a run that this command started, and say what an interruption does to it."""
    if settings.server:
        say(f"Run {run.id} is on {settings.server}.")
    try:
        return await follow(api, run)
    except asyncio.CancelledError:
        if settings.server and not needs_this_process:
            say(
                f"The run goes on at the server. `jurybox watch {run.id}` follows it, "
                f"and `jurybox cancel {run.id}` stops it."
            )
        else:
            if settings.server:
                await api.cancel_run(CancelRunRequest(run_id=run.id))
            say(f"Stopping once the calls in flight are saved. To resume, {REPEAT}.")
        raise
