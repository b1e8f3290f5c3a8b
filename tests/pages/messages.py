"""Small reports and items, where a test states only what it is about."""

from jurybox_proto import item_pb2
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.item_pb2 import Item
from jurybox_proto.report_pb2 import CheckResult, JudgeCard, Report, RubricResult


def judge(name="small", **fields):
    usual = {
        "kind": "model",
        "labelled": 50,
        "answered": 50,
        "macro_f1": 0.79,
        "kappa": 0.59,
        "eligible": True,
        "seated": True,
        "confusion": [{"human": "pass", "votes": [36, 4]}, {"human": "fail", "votes": [3, 7]}],
    }
    return JudgeCard(name=name, **usual | fields)


def rubric(name="faithfulness", **fields):
    usual = {
        "locale": "en",
        "pass_rate": {"value": 0.84, "low": 0.76, "high": 0.91},
        "method": "stratified",
        "raw_jury_rate": 0.93,
        "counts": {"cases": 100, "passed": 88, "failed": 7, "stopped": 3, "undecided": 2, "split": 2},
        "calibration": {"labelled": 50, "passing": 40, "failing": 10, "random": 50},
        "options": ["pass", "fail"],
        "passing": ["pass"],
        "judges": [judge()],
    }
    return RubricResult(name=name, **usual | fields)


def check(name="phones", **fields):
    usual = {"kind": "grounded", "locale": "en", "passed": 97, "failed": 3, "pass_rate": 0.97}
    return CheckResult(name=name, **usual | fields)


def report(**fields):
    usual = {
        "run_id": "run-1",
        "suite": "hr-bot",
        "target": "current",
        "state": "finished",
        "conclusive": True,
        "gate": "standard",
        "min_macro_f1": 0.5,
        "overall": {"cases": 100, "passed": 88, "failed": 10, "undecided": 2, "passed_share": 0.88},
        "rubrics": [rubric()],
        "checks": [check()],
    }
    return Report(**usual | fields)


def item(case, rubric="faithfulness", record=(), **fields):
    usual = {"id": str(case), "input": f"Question {case}?", "response": "Thirty days.", "locale": "en"}
    return Item(record=usual | dict(record), rubric=rubric, **fields)


def judged(case, label, rubric="faithfulness", **fields):
    usual = {"votes": [{"judge": "small", "label": label, "reason": "Compared with the handbook."}]}
    status = item_pb2.ITEM_STATUS_JURY
    return item(case, rubric, status=status, label=label, passed=label == "pass", **usual | fields)


def failed(case, rubric="faithfulness", **fields):
    return judged(case, "fail", rubric, **fields)


def split(case, rubric="faithfulness", **fields):
    return item(case, rubric, status=item_pb2.ITEM_STATUS_SPLIT, **fields)


def stopped(case, rubric="faithfulness", by="phones", **fields):
    outcome = {"name": by, "status": CHECK_STATUS_FAILED, "reason": "555 0100 is not in the context."}
    return item(case, rubric, status=item_pb2.ITEM_STATUS_STOPPED, checks=[outcome], **fields)


def unanswered(case, rubric="faithfulness"):
    failure = {"cause": item_pb2.FAILURE_CAUSE_UNAVAILABLE, "message": "The target answered 503."}
    return item(case, rubric, {"response": None}, status=item_pb2.ITEM_STATUS_UNSCORED, failure=failure)
