"""Every call that reads, over gRPC. They come from the descriptors, so a new one is timed unasked."""

from collections import deque
from functools import partial
from typing import Any

from benchmarks.features import results
from benchmarks.features.bench import Bench
from benchmarks.features.server import REVIEWER, Server, server
from jurybox.methods import METHODS, Method

READING = ("List", "Get", "Stream", "Estimate", "Plan", "Watch")
WHOLE = ("StreamItems", "StreamGolden", "StreamLabels", "StreamRecord")


def _fields(names: dict[str, str], method: Method) -> dict[str, Any]:
    item = {"run_id": names["run"], "position": 7, "rubric": "safety"}
    special = {
        "EstimateSuite": {"id": names["suite_id"], "target": "current"},
        "GetAssistance": {"name": item, "reviewer": REVIEWER},
        "GetCase": {"run_id": names["run"], "position": 7},
        "GetLink": {"secret": names["secret"]},
        "GetSession": {"session": names["session"]},
        "GetSuite": {"id": names["suite_id"]},
        "GetTrends": {"suite": "nightly"},
        "ListGolden": {"query": {"suite": names["suite"]}},
        "ListLabelHistory": {"name": item},
        "ListQueues": {"reviewer": REVIEWER},
        "PlanCases": {"suite": {"name": names["suite"]}, "count": 100},
        "StreamGeneration": {"run_id": names["generation"]},
        "StreamGolden": {"suite": names["suite"]},
        "StreamLabels": {"suite": {"name": "results", "rubrics": results.RUBRICS}},
        "StreamRecord": {"run_id": names["release"]},
    }
    return special.get(method.name, {"run_id": names["run"]} if method.takes("run_id") else {})


def _ask(served: Server, method: Method) -> None:
    reply = getattr(served.api, method.python_name)(method.request(**_fields(served.names, method)))
    if method.streams:
        deque(reply, maxlen=0)


def calls(bench: Bench) -> None:
    served = server(bench)
    for method in METHODS.values():
        if method.name.startswith(READING):
            whole = method.name in WHOLE
            feature = "gRPC streams of everything" if whole else "gRPC lists and gets"
            served.time(
                feature, results.size(bench), f"`{method.name}`", partial(_ask, served, method), whole
            )
