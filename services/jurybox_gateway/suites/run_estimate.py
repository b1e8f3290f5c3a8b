"""What a run would cost, from the prompts that judges would be sent."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from statistics import fmean

from sqlalchemy import Connection

from jurybox.records.conversations import turns_of
from jurybox.suite.conversation_mistakes import simulated_user
from jurybox.suite.settled import CLAIMS, EACH_TURN, PAIRWISE, gate_locale, settled
from jurybox_core.probes import PROBES_OF_EACH_KIND, ProbeKind
from jurybox_gateway.intake.rows import default_locale
from jurybox_gateway.suites.examples import Examples, examples_for
from jurybox_gateway.suites.golden_index import GoldenIndex
from jurybox_gateway.suites.labels import standing_labels
from jurybox_gateway.suites.tokens import ASSUMPTION, Calls, size
from jurybox_gateway.suites.upload import KeptUpload
from jurybox_proto.record_pb2 import CHOSEN_REVIEW, Record
from jurybox_proto.suite_pb2 import Judge, Rubric, Suite
from jurybox_proto.suites_pb2 import (
    DUE_NOW,
    DUE_ONCE_SEATED,
    DUE_WITH_LABELS,
    Due,
    EstimateLine,
    EstimateSuiteResponse,
)
from jurybox_runtime.judge_prompt import instructions_for
from jurybox_runtime.judge_prompt.material import material_of
from jurybox_runtime.store.content import item_key

# The bytes of a usual reply.
VOTE = 320
RULING_ON_A_CLAIM = 160
ASSISTANCE = 600
USERS_LINE = 150
# And of the simulated user's instructions.
USERS_PART = 1300
AT_MOST = (
    "Judges' figures are the most that they could be asked. Votes that are cached, responses that a hard "
    "check stops and judges that fail the gate cost less."
)
_Tally = defaultdict[tuple[Due.ValueType, str, str], Calls]


def estimate_run(
    connection: Connection, upload: KeptUpload, index: GoldenIndex, target: str
) -> EstimateSuiteResponse:
    suite = settled(upload.suite)
    examples = examples_for(connection, upload, index, suite, target)
    in_gate: Counter[str] = Counter()
    for locale, count in examples.by_locale.items():
        in_gate[gate_locale(suite, locale)] += count
    tally: _Tally = defaultdict(Calls)
    # A pairwise rubric needs two targets, so only a release pays for it.
    rubrics = {rubric.name: rubric for rubric in suite.rubrics if rubric.mode != PAIRWISE}

    @cache
    def instructions(rubric: str, locale: str) -> dict[str, int]:
        """Their size, for each judge that calls a model."""
        paid = (name for name in rubrics[rubric].judges if suite.judges[name].model)
        return {name: size(instructions_for(rubrics[rubric], suite.judges[name], locale)) for name in paid}

    labelled = set()
    for row, locale in _tested_on(connection, upload, suite, examples):
        if gate_locale(suite, locale) in in_gate and (rubric := rubrics.get(row.rubric)):
            labelled.add((rubric.name, gate_locale(suite, locale)))
            _ask_judges(tally, DUE_NOW, instructions(rubric.name, locale), 1, _exchange(rubric, [row]))
    probes = 0 if suite.gate == "paper" else PROBES_OF_EACH_KIND * len(ProbeKind)
    for rubric in rubrics.values():
        exchange = _exchange(rubric, examples.answered)
        for locale, count in in_gate.items():
            due = DUE_NOW if (rubric.name, locale) in labelled else DUE_WITH_LABELS
            _ask_judges(tally, due, instructions(rubric.name, locale), probes, exchange)
            sample = min(count, suite.sample_size)
            _ask_judges(tally, DUE_WITH_LABELS, instructions(rubric.name, locale), sample, exchange)
            _ask_judges(tally, DUE_ONCE_SEATED, instructions(rubric.name, locale), count - sample, exchange)
            if suite.assistant and not rubric.blind:
                sent = size(instructions_for(rubric, Judge(), locale)) + exchange[0]
                tally[DUE_WITH_LABELS, "assistant", suite.assistant].add(sample, sent, ASSISTANCE)
    lines = [*_target_line(suite, target, examples), *_user_line(suite, target, examples)]
    for (due, role, name), calls in sorted(tally.items()):
        if calls.count:
            model = suite.models[suite.judges[name].model if role == "judge" else name]
            lines.append(calls.line(role, name, due, model))
    return EstimateSuiteResponse(lines=lines, assumptions=[examples.basis, AT_MOST, ASSUMPTION])


def _target_line(suite: Suite, name: str, examples: Examples) -> Iterator[EstimateLine]:
    target, turns = suite.targets[name], [turn for record in examples.answered for turn in turns_of(record)]
    count = _in_all(examples, len(turns))
    if target.HasField("http"):
        yield EstimateLine(role="target", name=name, due=DUE_NOW, calls=count)
    elif target.model:
        calls, with_context = Calls(), "context" in target.system
        asked = (
            _said(turn) + with_context * sum(size(passage.text) for passage in case.context)
            for case, record in zip(examples.cases, examples.answered, strict=True)
            for turn in turns_of(record)
        )
        answer = fmean(size(record.response) for record in examples.answered)
        calls.add(count, size(target.system) + fmean(asked), answer)
        yield calls.line("target", name, DUE_NOW, suite.models[target.model])


def _user_line(suite: Suite, target: str, examples: Examples) -> Iterator[EstimateLine]:
    turns = [
        turn
        for case, record in zip(examples.cases, examples.answered, strict=True)
        for turn in (turns_of(record)[1:] if case.scenario.goal else ())
    ]
    if turns and not suite.targets[target].recorded:
        calls, name = Calls(), simulated_user(suite)
        calls.add(_in_all(examples, len(turns)), USERS_PART + fmean(map(_said, turns)), USERS_LINE)
        yield calls.line("simulated user", name, DUE_NOW, suite.models[name])


def _in_all(examples: Examples, calls: int) -> int:
    """From the calls for the examples to those for all the cases."""
    return math.ceil(examples.by_locale.total() * calls / max(len(examples.answered), 1))


def _said(record: Record) -> float:
    return size(record.input + "".join(turn.content for turn in record.history))


def _tested_on(
    connection: Connection, upload: KeptUpload, suite: Suite, examples: Examples
) -> Iterator[tuple[Record, str]]:
    """The labelled responses that every candidate judge is asked about at once, with their locales."""
    usual = next(iter(examples.by_locale)) if len(examples.by_locale) == 1 else default_locale(suite)
    seen = set()
    for row in standing_labels(connection, upload):
        if row.chosen != CHOSEN_REVIEW and (key := (row.rubric, item_key(row))) not in seen:
            seen.add(key)
            yield row, row.locale or usual


def _exchange(rubric: Rubric, records: list[Record]) -> tuple[float, float, float]:
    """The average bytes of what a judge is shown and of its reply, and the calls for one case."""
    cases = len(records)
    if rubric.scope == EACH_TURN:
        records = [turn for record in records for turn in turns_of(record)]
    if rubric.mode != CLAIMS:
        return fmean(size(material_of(record).text) for record in records), VOTE, len(records) / cases
    from jurybox_core.claims import split_claims  # slow to load

    claims = [[claim.text for claim in split_claims(each.response, each.locale)] for each in records]
    shown = (size(material_of(*pair).text) for pair in zip(records, claims, strict=True))
    return fmean(shown), RULING_ON_A_CLAIM * fmean(map(len, claims)), len(records) / cases


def _ask_judges(
    tally: _Tally,
    due: Due.ValueType,
    instructions: dict[str, int],
    count: int,
    exchange: tuple[float, float, float],
) -> None:
    for name, fixed in instructions.items():
        tally[due, "judge", name].add(math.ceil(count * exchange[2]), fixed + exchange[0], exchange[1])
