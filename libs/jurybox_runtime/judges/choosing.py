"""Making a suite's judges."""

from jurybox.suite.settled import EACH_TURN, PAIRWISE, scale_of
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.judges.ballots import Judge
from jurybox_runtime.judges.both_orders import PairJudge
from jurybox_runtime.judges.each_turn import TurnJudge
from jurybox_runtime.judges.free_judges import HeuristicJudge
from jurybox_runtime.store.statements import RunKey


def judge_named(
    name: str, rubric: Rubric, suite: Suite, callers: Callers, payer: RunKey, budget: Budget
) -> Judge:
    judge = _of_one_item(name, rubric, suite, callers, payer, budget)
    return TurnJudge(judge, scale_of(rubric)) if rubric.scope == EACH_TURN else judge


def _of_one_item(
    name: str, rubric: Rubric, suite: Suite, callers: Callers, payer: RunKey, budget: Budget
) -> Judge:
    if suite.judges[name].heuristic:
        return HeuristicJudge(name, rubric, suite.judges[name])
    # Loaded only here, so that a run that calls no model does not load the HTTP client.
    from jurybox_runtime.calls.model import Account
    from jurybox_runtime.judges.model_judge import ModelJudge

    entry = suite.judges[name].model
    client = callers.model(payer.project, entry, suite.models[entry])
    judge = ModelJudge(name, rubric, suite, client, Account(Spender(payer, "judge", name), budget))
    return PairJudge(judge) if rubric.mode == PAIRWISE else judge
