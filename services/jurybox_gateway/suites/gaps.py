"""What a kept suite still lacks, step by step."""

from collections.abc import Iterator

from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.suite.settled import expanded
from jurybox_gateway.intake.spec import settled_spec
from jurybox_gateway.suites.upload import files_of
from jurybox_proto import suites_pb2 as api
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suites_pb2 import Gap, KeptSuite
from jurybox_runtime.calls.access import Access


def gaps_in(kept: KeptSuite, access: Access) -> Iterator[Gap]:
    suite = kept.suite
    if not suite.application.purpose.strip():
        message = "Say what the application is for. Cases are written from that."
        yield Gap(step=api.SETUP_STEP_DESCRIBE, message=message, advisory=True)
    if not files_of(kept, api.FILE_ROLE_DOCUMENT):
        named = ", ".join(suite.application.knowledge)
        message = (
            f"The suite names documents that this server does not have: {named}. Upload them."
            if named
            else "There are no documents, so judges see only the passages that cases or responses bring."
        )
        yield Gap(step=api.SETUP_STEP_DOCUMENTS, message=message, advisory=not named)
    if not suite.targets:
        yield Gap(step=api.SETUP_STEP_CONNECT, message="Connect the application that is to be tested.")
    for name in sorted(suite.targets):
        if problem := _target_problem(kept, name, access):
            yield Gap(step=api.SETUP_STEP_CONNECT, message=problem, target=name)
    yield from _case_gaps(kept)
    yield from _rubric_gaps(kept)


def refuse_gaps(kept: KeptSuite, target: str, *steps: int) -> None:
    """With no steps, those of any step."""
    stopping = [gap for gap in kept.gaps if not gap.advisory and gap.target in ("", target)]
    if messages := [gap.message for gap in stopping if not steps or gap.step in steps]:
        raise InputError("\n".join(messages))


def _target_problem(kept: KeptSuite, name: str, access: Access) -> str | None:
    suite, target = kept.suite, kept.suite.targets[name]
    if target.recorded and name not in files_of(kept, api.FILE_ROLE_RECORDED):
        return f"Upload the recorded responses of {name}."
    if target.start and not target.port and "{{port}}" in target.http.url:
        return f"A server never runs the command that starts {name}. Give the address where it is running."
    try:
        settled_spec(RunSpec(suite=suite, target=name), access, probing=not (suite.rubrics or suite.checks))
    except InputError as error:
        return str(error)
    return None


def _case_gaps(kept: KeptSuite) -> Iterator[Gap]:
    step, targets = api.SETUP_STEP_CASES, kept.suite.targets
    waiting = f"{counted(kept.pending_cases, 'case is', 'cases are')} waiting for your decision."
    if kept.approved_cases:
        if kept.pending_cases:
            yield Gap(step=step, message=f"{waiting} Runs use only approved ones.", advisory=True)
        return
    message = f"No case is approved yet. {waiting}" if kept.pending_cases else "Write or import some cases."
    live = [name for name in sorted(targets) if not targets[name].recorded]
    for name in [""] if len(live) == len(targets) else live:
        yield Gap(step=step, message=message, target=name)


def _rubric_gaps(kept: KeptSuite) -> Iterator[Gap]:
    step, suite = api.SETUP_STEP_RUBRICS, kept.suite
    if not (suite.rubrics or suite.checks):
        yield Gap(step=step, message="Choose or write a rubric, or add a hard check.")
    for rubric in map(expanded, suite.rubrics):
        if rubric.prompt_file and not rubric.prompt:
            message = (
                f"The prompt of {rubric.name} is in {rubric.prompt_file}, which a server cannot open. "
                "In the suite's YAML, put its text under `prompt`."
            )
            yield Gap(step=step, message=message)
        if not rubric.judges:
            message = f"{rubric.name} has no judges, so people will have to label all of its responses."
            yield Gap(step=step, message=message, advisory=True)
    if suite.calibration and not files_of(kept, api.FILE_ROLE_CALIBRATION):
        message = f"The suite names labelled responses that this server does not have: {suite.calibration}."
        yield Gap(step=step, message=f"{message} Upload them.")
