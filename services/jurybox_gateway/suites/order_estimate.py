"""What writing personas and cases would cost."""

import math
from collections import Counter

from sqlalchemy import Connection

from jurybox.suite.case_plan import case_plan, check_order
from jurybox.suite.generator_mistakes import DEFAULT_CASES_PER_CALL, DEFAULT_PERSONAS, generator_model
from jurybox.suite.settled import settled
from jurybox_gateway.suites.tokens import ASSUMPTION, Calls, size
from jurybox_gateway.suites.upload import KeptUpload, files_of
from jurybox_proto.suites_pb2 import DUE_NOW, FILE_ROLE_DOCUMENT, EstimateSuiteResponse

# In bytes. The prompts belong to the generator, so a test holds these to what it really sends.
FIXED_IN_CASES_PROMPT = 1100
FIXED_IN_PERSONAS_PROMPT = 800
FIXED_FOR_A_CASE = 260
TOPIC, MOST_TOPICS = 45, 150
WRITTEN_CASE = 400
WRITTEN_PERSONA = 250


def estimate_order(connection: Connection, upload: KeptUpload, count: int) -> EstimateSuiteResponse:
    suite = settled(upload.suite)
    documents = files_of(upload.kept, FILE_ROLE_DOCUMENT).values()
    passages = sum(document.count for document in documents)
    check_order(suite, count, has_knowledge=bool(passages))
    background = size(suite.application.purpose + suite.application.users) + TOPIC * min(
        passages, MOST_TOPICS
    )
    personas, calls = upload.golden.personas_to_write_for(connection, suite), Calls()
    if not (personas and count):
        written = WRITTEN_PERSONA * (suite.generator.personas or DEFAULT_PERSONAS)
        calls.add(1, FIXED_IN_PERSONAS_PROMPT + background, written)
    persona = sum(each.ByteSize() for each in personas) / len(personas) if personas else WRITTEN_PERSONA
    plan = case_plan(suite, count, ["anyone"], has_knowledge=bool(passages))
    for cases in Counter(case.locale for case in plan).values():
        needed = math.ceil(cases / (suite.generator.cases_per_call or DEFAULT_CASES_PER_CALL))
        share = cases / needed
        sent = FIXED_IN_CASES_PROMPT + background + share * (FIXED_FOR_A_CASE + persona)
        calls.add(needed, sent, share * WRITTEN_CASE)
    if passages:
        passage = sum(document.text_bytes for document in documents) / passages
        calls.sent += passage * sum(case.scope == "in_kb" for case in plan)
    name = generator_model(suite)
    return EstimateSuiteResponse(
        lines=[calls.line("generator", name, DUE_NOW, suite.models[name])],
        assumptions=["A draft that is turned down is asked for again, which costs more.", ASSUMPTION],
    )
