"""Small runs that wait for labels, each under a suite name of its own so that tests can share a server."""

import itertools
import json

from tests.support.stand_in import truth_of
from tests.support.team import RUBRIC

_numbers = itertools.count(1)


def rows(count, bad_every=2, **more):
    return [
        {"input": f"question {n}", "response": f"answer {n}{' BAD' * (n % bad_every == 0)}", **more}
        for n in range(1, count + 1)
    ]


def start_run(site, records, rubrics=({},), calibration=(), **settings):
    """Runs recorded responses until the run rests, and returns its id. Each rubric adds to the usual one."""
    suite = {
        "name": f"suite-{next(_numbers)}",
        "models": {name: site.team.model(name) for name in ("a", "b", "c", "helper", "writer")},
        "targets": {"secret-target": {"recorded": "responses.jsonl"}},
        "rubrics": [RUBRIC | rubric for rubric in rubrics],
    }
    recorded = [{"id": str(n), "locale": "en"} | record for n, record in enumerate(records, 1)]
    cases = [{name: value for name, value in row.items() if name != "response"} for row in recorded]
    parts = {"spec": {"suite": suite | settings}, "cases": cases, "recorded": recorded}
    return site.at_rest(site.call("SubmitRun", **parts, calibration=calibration, last=True).run.id).id


def label_sample(site, run_id, choose=truth_of, most=1000):
    desk = {"run_id": run_id, "kind": "QUEUE_KIND_SAMPLE", "reviewer": "Sam"}
    step = site.call("TakeItem", desk=desk)
    while step.HasField("assignment") and step.queue.mine < most:
        item = step.assignment
        step = site.call("GiveLabel", desk=desk, name=item.name, label=choose(item.record.response)).next


def history(site, item):
    """The labels of an item, as the screen names it."""
    run_id, position, rubric = item.split("/", 2)
    name = {"run_id": run_id, "position": int(position), "rubric": rubric}
    return list(site.call("ListLabelHistory", name=name).labels)


def assistant(evidence=""):
    """A model that points at the first claim, and whose reply also serves as a judge's."""

    def reply(call):
        label = truth_of(call.section("response"))
        return json.dumps(
            {"claims": [{"id": 1, "evidence": evidence}], "reason": "So it reads.", "label": label}
        )

    return reply
