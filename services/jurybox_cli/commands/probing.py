"""probe: one question to a target."""

from pathlib import Path

from jurybox.errors import InputError
from jurybox.phrases import counted, word_for
from jurybox.suite.file import SuiteFile, read_suite
from jurybox.suite.settled import chosen_target
from jurybox_cli.connection import connect
from jurybox_cli.launching import started
from jurybox_cli.process import Exit
from jurybox_cli.terminal import clipped, say
from jurybox_proto.check_pb2 import CheckStatus
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import ProbeTargetRequest, ProbeTargetResponse
from jurybox_runtime.settings import Settings


async def probe(settings: Settings, path: Path, target: str, case_id: str, question: str) -> Exit:
    file = read_suite(path)
    spec = RunSpec(suite=file.suite, target=chosen_target(file.suite, target))
    case = Record(id="probe", input=question) if question else _case(file, case_id)
    async with started(spec.suite.targets[spec.target], file.folder), connect(settings) as api:
        exchange = await api.probe_target(ProbeTargetRequest(spec=spec, record=case))
    _section(f"Question to {spec.target}", case.input)
    _section("Raw reply", exchange.raw_reply or "(none)")
    if exchange.HasField("failure"):
        say(f"No response could be read. {exchange.failure.message}", "bold yellow")
        say(f"Next: put that right under targets.{spec.target} in {path}, and probe again.")
        return Exit.NO_ANSWER_YET
    _show_extracted(exchange)
    if file.suite.application.knowledge and not exchange.record.context:
        say("A run would add passages of the knowledge base as its context. Checks here had none.", "dim")
    say("Next: if that is what your users would see, `jurybox run` the suite.")
    return Exit.DONE


def _case(file: SuiteFile, case_id: str) -> Record:
    cases = file.cases_so_far()
    case = next((case for case in cases if case_id in ("", case.id)), None)
    if case is None:
        raise InputError(
            f"The suite has no case {case_id!r}."
            if case_id
            else "The suite has no cases. Give a question with --input."
        )
    case.ClearField("response")
    case.ClearField("tool_calls")
    return case


def _show_extracted(exchange: ProbeTargetResponse) -> None:
    record = exchange.record
    _section(f"Answer, after {record.latency_ms:,.0f} ms", record.response)
    passages = [
        f"[{each.id or number}] {clipped(each.text)}" for number, each in enumerate(record.context, 1)
    ]
    _section(f"Context: {counted(len(passages), 'passage')}", "\n".join(passages))
    if calls := [f"{call.name}({call.arguments})" for call in record.tool_calls]:
        _section(counted(len(calls), "tool call"), "\n".join(calls))
    outcomes = [
        (f"{check.name}: {word_for(CheckStatus, check.status).replace('_', ' ')}")
        + (f" ({check.reason})" if check.reason else "")
        for check in exchange.checks
    ]
    if outcomes:
        _section("Hard checks", "\n".join(outcomes))


def _section(heading: str, text: str) -> None:
    say(heading, "bold")
    say(f"{text}\n" if text else "")
