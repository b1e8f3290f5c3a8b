"""verify: whether a release's record is genuine, and gives the decision that it states."""

import asyncio
import shlex
from pathlib import Path

from jurybox.errors import NotFoundError
from jurybox_aggregator.releases.verifying import ForgedError, Sealed, recomputed, unsealed
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.release_delivery import show_decision
from jurybox_cli.terminal import say
from jurybox_gateway.releases.files import RECORD
from jurybox_proto.service_pb2 import GetReportRequest
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import database_url


async def verify(settings: Settings, path: Path, digest: str) -> Exit:
    path = path / RECORD if path.is_dir() else path
    try:
        sealed = await asyncio.to_thread(unsealed, path)
        known = digest.strip().lower() or await _stored_digest(settings, sealed)
        source = "the one given" if digest.strip() else "the one that the release stored"
        if known and known != sealed.digest:
            raise ForgedError(f"Its digest is {sealed.digest}, and {source} is {known}.")
        report = await asyncio.to_thread(recomputed, path, sealed.key)
    except ForgedError as error:
        say(f"{path} does not verify. {error}", "bold red")
        say("Next: do not rely on it. `jurybox report RUN --out DIR` writes the stored record again.")
        return Exit.POLICY_FAILS
    say(f"Release {sealed.key.run} of {report.suite}, revision {sealed.key.revision}, worked out again:")
    show_decision(report)
    say()
    if known:
        say(
            f"Verified. The record gives the decision that it states, and its digest is {source}.",
            "bold green",
        )
        return Exit.DONE
    say("The record agrees with itself, but this installation has no digest to hold it to.", "bold yellow")
    say(f"Next: jurybox verify {shlex.quote(str(path))} --digest DIGEST, as the release printed it.")
    return Exit.NO_ANSWER_YET


async def _stored_digest(settings: Settings, sealed: Sealed) -> str:
    embedded = not (settings.server or settings.database_url)
    if embedded and not Path(database_url(settings).database or "").exists():
        return ""
    request = GetReportRequest(run_id=sealed.key.run, revision=sealed.key.revision)
    async with connect(settings) as api:
        try:
            return (await api.get_report(request)).report.release.digest
        except NotFoundError:
            return ""
