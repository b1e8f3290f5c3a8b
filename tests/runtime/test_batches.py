"""However a stage is cut and in whatever order responses come, each item is issued once."""

import random
from itertools import islice

import pytest

from jurybox_aggregator.progress import BATCH, Progress
from jurybox_proto.run_pb2 import STAGE_CALIBRATING, STAGE_SCORING


@pytest.mark.parametrize("seed", range(20))
def test_early_scoring_takes_every_case_once_and_none_before_its_response(seed):
    chance = random.Random(seed)
    state = Progress(to_collect=chance.randint(51, 900))
    state.plan.early = True
    state.enter(STAGE_SCORING, state.to_collect)
    collecting, collected, scored = {}, set(), []
    while not state.stage_is_issued:
        for batch in islice(state.collect_batches(), chance.randrange(4)):
            collecting[batch.start], state.collect_issued = batch.end, batch.end
        for start in chance.sample(sorted(collecting), chance.randint(0, len(collecting))):
            collected.update(range(start, collecting.pop(start)))
        for batch in islice(state.stage_batches(collecting, on_a_server=True), chance.randrange(3)):
            state.note_issued(batch)
            scored += range(batch.start, batch.end)
        assert collected.issuperset(scored)
    assert sorted(scored) == list(range(state.to_collect))


@pytest.mark.parametrize(("items", "on_a_server", "tasks"), [(60, True, 4), (60, False, 2), (3000, True, 60)])
def test_a_server_cuts_the_judges_test_so_that_replicas_can_share_it(items, on_a_server, tasks):
    state = Progress()
    state.enter(STAGE_CALIBRATING, items)
    batches = [range(each.start, each.end) for each in state.stage_batches((), on_a_server=on_a_server)]
    assert [item for batch in batches for item in batch] == list(range(items))
    assert len(batches) == tasks
    assert max(map(len, batches)) <= BATCH
