"""What each judge was sent. Prompts are not stored, since the pinned suite and the case give them back."""

from jurybox.records.pairs import is_pair, turned_round
from jurybox.suite.settled import CLAIMS, rubric_named
from jurybox_core.claims import split_claims
from jurybox_proto.browsing_pb2 import JudgePrompt
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.judge_prompt import instructions_for
from jurybox_runtime.judge_prompt.material import material_of


def prompts_for(suite: Suite, item: Item, record: Record) -> list[JudgePrompt]:
    models = [
        vote.judge for vote in item.votes if vote.judge in suite.judges and suite.judges[vote.judge].model
    ]
    if not models:
        return []
    rubric = rubric_named(suite, item.rubric)
    claims = split_claims(record.response, record.locale) if rubric.mode == CLAIMS else []
    if rubric.mode == CLAIMS and not claims:  # with no words to rule on, nobody is asked
        return []
    material = material_of(record, [claim.text for claim in claims]).text
    turned = material_of(turned_round(record)).text if is_pair(record) else ""
    plain = Rubric()
    plain.CopyFrom(rubric)
    plain.ClearField("prompt")
    prompts = []
    for name in models:
        judge = suite.judges[name]
        instructions = instructions_for(plain if judge.plain else rubric, judge.instructions, record.locale)
        prompts.append(
            JudgePrompt(judge=name, instructions=instructions, material=material, turned_material=turned)
        )
    return prompts
