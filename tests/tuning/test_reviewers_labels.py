"""Tuning on labels and notes that reviewers gave, over gRPC, embedded and hosted."""

import json

from jurybox_proto.review_pb2 import QUEUE_KIND_REVIEW
from tests.reviewing.conftest import room, server  # noqa: F401
from tests.tuning.blind_spot import CURE, faults, numbers_in, rewrite, right_label


def label_all(reviewer):
    numbers = set()
    while reviewer.item:
        record = reviewer.item.record
        number = int(record.input.split("#")[1])
        reviewer.label(right_label(record.response), note=f"note-#{number}#")
        numbers.add(number)
    return numbers


def test_no_held_out_label_ever_reaches_a_tuning_prompt(tuning, room, stand_in):  # noqa: F811
    team, rewrites = room.team, iter(["Look harder.", "Look again.", CURE, "Look once more.", "And again."])
    team.suite["sample_size"] = 60
    team.write("cases.jsonl", [{"input": f"question #{n}#{faults(n)}", "locale": "en"} for n in range(1, 81)])
    stand_in.models["writer"] = lambda call: rewrite(next(rewrites))
    room.start()
    sampled = label_all(room.reviewer("Ana"))
    room.report()
    stand_in.calls.clear()
    result = tuning.tune()
    found, sent = result.tuning, stand_in.calls_to("writer")
    assert (found["verdict"], len(sent)) == ("TUNING_VERDICT_GAIN", 3), result.output
    # The judge sees the learning part under every rewrite, and the held-out part only under the last.
    learning = numbers_in(call for call in stand_in.calls_to("a") if "Look harder." in call.prompt)
    held_out = numbers_in(call for call in stand_in.calls_to("a") if CURE in call.prompt) - learning
    assert (len(held_out), held_out | learning) == (found["grade"]["labels"], sampled)
    everything = json.dumps([call.body for call in sent])
    assert [number for number in held_out if f"#{number}#" in everything] == []
    assert numbers_in(sent) == {number for number in learning if f"note-#{number}#" in everything} != set()

    tuning.adopt(result)
    after = room.start()
    assert after.rubric["calibration"]["random"] == after.judges["a-tuned"]["labelled"] == len(held_out)
    assert f"tuned on {len(learning)} of the sample's labels" in " ".join(after.report["notes"])
    (live,) = room.labelling().samples[0].judges
    assert live.answered == len(held_out)


def test_labels_from_the_review_queue_are_learnt_from_and_never_grade(tuning, room, stand_in):  # noqa: F811
    team = room.team
    team.suite |= {"calibration": "labelled.jsonl", "sample_size": 1}
    cases = [{"input": f"question #{n}# RUDE", "locale": "en", "tags": ["critical"]} for n in range(101, 113)]
    team.write("cases.jsonl", cases)
    room.start()
    reviewed = label_all(room.reviewer("Ana", QUEUE_KIND_REVIEW))
    room.report()
    stand_in.calls.clear()
    found = tuning.tune().tuning
    learnt = numbers_in(stand_in.calls) & reviewed
    assert set() < learnt < reviewed
    assert numbers_in(stand_in.calls_to("writer")) >= learnt
    assert found["learning"]["labels"] + found["grade"]["labels"] == 90 + len(learnt)
