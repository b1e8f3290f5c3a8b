"""What each judge was sent. Prompts are not stored, since the pinned suite and the case give them back."""

from jurybox.suite.settled import EACH_TURN, PAIRWISE, rubric_named
from jurybox_proto.browsing_pb2 import JudgePrompt
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.judge_prompt import instructions_for
from jurybox_runtime.judges.forms import form_of
from jurybox_runtime.judges.subject import Subject


def prompts_for(suite: Suite, item: Item, record: Record) -> list[JudgePrompt]:
    models = [
        vote.judge for vote in item.votes if vote.judge in suite.judges and suite.judges[vote.judge].model
    ]
    if not models:
        return []
    rubric = rubric_named(suite, item.rubric)
    form, subject = form_of(rubric), Subject(item.position, record, Case())
    turns = subject.turns if rubric.scope == EACH_TURN else [subject]
    materials = ["" if form.foregone(turn) else form.material(turn).text for turn in turns]
    if not any(materials):
        return []
    return [
        JudgePrompt(
            judge=name,
            instructions=instructions_for(rubric, suite.judges[name], record.locale),
            earlier_materials=materials[:-1],
            material=materials[-1],
            turned_material=form.material(subject.turned).text if rubric.mode == PAIRWISE else "",
        )
        for name in models
    ]
