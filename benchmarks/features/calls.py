"""Every call that reads, over gRPC. They come from the descriptors, so a new one is timed unasked."""

from collections import deque
from functools import partial
from typing import Any

from benchmarks.features import results
from benchmarks.features.bench import Bench
from benchmarks.features.server import OWNER, REVIEWER, Server, server
from jurybox.methods import METHODS, Method
from jurybox.suite.file import read_suite

READING = ("List", "Get", "Stream", "Estimate", "Plan", "Watch")
WHOLE = ("StreamItems", "StreamGolden", "StreamLabels", "StreamRecord")


def _fields(served: Server, method: Method) -> dict[str, Any]:
    names = served.names
    held = {"run_id": names["withheld"], "position": served.held_position(), "rubric": "tone"}
    special = {
        "EstimateSuite": {"id": names["suite_id"], "target": "current"},
        "GetAssistance": {"name": held, "reviewer": OWNER},
        "GetCase": {"run_id": names["run"], "position": 7},
        "GetLink": {"secret": names["secret"]},
        "GetSession": {"session": names["session"]},
        "GetSuite": {"id": names["suite_id"]},
        "GetTrends": {"suite": "nightly"},
        "ListGolden": {"query": {"suite": names["suite"]}},
        "ListLabelHistory": {"name": {"run_id": names["run"], "position": 7, "rubric": "safety"}},
        "ListQueues": {"reviewer": REVIEWER},
        "PlanCases": {"suite": {"name": names["suite"]}, "count": 100},
        "StreamGeneration": {"run_id": names["generation"]},
        "StreamGolden": {"suite": names["suite"]},
        "StreamLabels": {"suite": read_suite(served.bench.folder / "results" / "suite.yaml").suite},
        "StreamRecord": {"run_id": names["release"]},
    }
    return special.get(method.name, {"run_id": names["run"]} if method.takes("run_id") else {})


def _ask(served: Server, method: Method, fields: dict[str, Any]) -> None:
    reply = getattr(served.api, method.python_name)(method.request(**fields))
    if method.streams:
        deque(reply, maxlen=0)


def calls(bench: Bench) -> None:
    served = server(bench)
    for method in METHODS.values():
        if method.name.startswith(READING):
            whole = method.name in WHOLE
            feature = "gRPC streams of everything" if whole else "gRPC lists and gets"
            ask = partial(_ask, served, method, _fields(served, method))
            served.time(feature, results.size(bench), f"`{method.name}`", ask, whole)
