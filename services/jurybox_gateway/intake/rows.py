"""Rules for any one row, whether it came from a file or over the API."""

from collections.abc import Iterator
from contextlib import contextmanager

from jurybox.errors import InputError, suggestion
from jurybox.records import normal_locale
from jurybox.records.conversations import is_scenario
from jurybox.records.pairs import is_pair
from jurybox.suite.checks import case_mistake
from jurybox.suite.conversation_mistakes import drops_history, scenario_mistake, simulated_user
from jurybox.suite.heuristics import NEEDS_REFERENCE
from jurybox.suite.settled import NO_LOCALE, PAIRWISE, scale_of
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Rubric, Suite, Target

MAX_NAME_LENGTH = 500


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say which row an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_row(record: Record) -> None:
    if not record.input.strip():
        raise InputError("the input is empty. Every row needs one.")
    for name in (record.rubric, *record.human, *record.judges, *record.orders):
        if not name.isprintable() or len(name) > MAX_NAME_LENGTH:
            raise InputError(
                f"the name {name[:60]!r} must be one line of at most {MAX_NAME_LENGTH} characters."
            )
    if "" in record.human or "" in record.judges or "" in record.orders:
        raise InputError("a reviewer or judge has no name.")
    _check_pair(record)
    check_scenario(record)
    if record.all_turns and is_pair(record):
        raise InputError("a pair is two last responses to one history. Leave out all_turns.")
    if record.locale:
        try:
            record.locale = normal_locale(record.locale)
        except ValueError as error:
            raise InputError(str(error)) from None


def check_scenario(record: Record) -> None:
    if is_scenario(record) and (problem := scenario_mistake(record)):
        raise InputError(problem)


def _check_pair(record: Record) -> None:
    if record.HasField("response") and (is_pair(record) or record.orders):
        raise InputError(
            "the row mixes one response with a pair. Give it either response, or response_a and response_b."
        )
    if record.HasField("response_a") != record.HasField("response_b"):
        raise InputError("a pair needs both response_a and response_b. Fill in the other, or remove the row.")
    if record.judges and (is_pair(record) or record.orders):
        judge = min(record.judges)
        raise InputError(
            f"{judge} has one vote, but a pair is judged in both orders. Give judges.{judge}.ab, "
            f"the winner when a was shown first, and judges.{judge}.ba."
        )


def has_response(record: Record) -> bool:
    return record.HasField("response") or is_pair(record)


def check_mode(record: Record, rubric: Rubric) -> None:
    """A label never crosses between pairs and single responses."""
    if rubric.mode == PAIRWISE:
        if record.HasField("response") or record.judges or (record.tool_calls and not is_pair(record)):
            raise InputError(
                f"{rubric.name} compares pairs, and this row is for one response. Give response_a and "
                "response_b, or name another rubric."
            )
    elif is_pair(record) or record.orders:
        raise InputError(
            f"the row is a pair, and {rubric.name} judges one response. Name a rubric with `mode: pairwise`."
        )


def default_locale(suite: Suite) -> str:
    locales = suite.application.locales
    return locales[0] if len(locales) == 1 else NO_LOCALE


def is_labelled(record: Record) -> bool:
    return bool(record.adjudicated or any(record.human.values()))


def spell_labels(record: Record, rubric: Rubric, advice: str = "") -> None:
    """Write each reviewer's label as the rubric does, or refuse it."""
    check_mode(record, rubric)
    scale = scale_of(rubric)

    def option(label: str) -> str:
        if matched := scale.match(label):
            return matched
        problem = f"the label {label[:60]!r} is not an option of {rubric.name}."
        raise InputError(f"{problem} {suggestion(label, scale.options)} {advice}".strip())

    for reviewer, label in list(record.human.items()):
        if label.strip():
            record.human[reviewer] = option(label)
        else:
            del record.human[reviewer]
    record.adjudicated = record.adjudicated and option(record.adjudicated)


def rubrics_that_need_a_reference(suite: Suite) -> list[str]:
    def compares(judge: str) -> bool:
        return judge in suite.judges and suite.judges[judge].heuristic in NEEDS_REFERENCE

    return [
        rubric.name for rubric in suite.rubrics if rubric.needs_reference or any(map(compares, rubric.judges))
    ]


def check_fits_target(case: Record, suite: Suite, name: str) -> None:
    target = suite.targets.get(name, Target())
    if is_scenario(case) and not case.scenario.lines and (target.model or target.HasField("http")):
        simulated_user(suite)
    if case.history and drops_history(target.http):
        raise InputError(
            f"case {case.id!r} has a history, which the request of the target {name} would leave out. "
            'Put "{{history}}" or "{{messages}}" in its body. If it keeps its own sessions, write the case '
            "as a scenario with the user's `lines`."
        )


def check_fits_checks(record: Record, suite: Suite) -> None:
    for check in suite.checks:
        if problem := case_mistake(check, record):
            raise InputError(f"the check {check.name} cannot run on case {record.id!r}: {problem}")
