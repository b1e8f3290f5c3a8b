"""An order to tune a judge, checked and with its defaults filled in."""

import math

from jurybox.errors import InputError, suggestion
from jurybox.suite.settled import judge_models, rubric_named
from jurybox_proto.run_pb2 import RunSpec

DEFAULT_ROUNDS = 3
MOST_ROUNDS = 20
DEFAULT_MAX_CALLS = 3000


def settle_tuning(spec: RunSpec) -> None:
    suite, order = spec.suite, spec.order.tuning
    rubric = rubric_named(suite, order.rubric)
    names = list(judge_models(suite, rubric))
    if not names:
        raise InputError(f"The rubric {rubric.name} has no judge that is a model, so no prompt to tune.")
    if not order.judge and names[1:]:
        raise InputError(f"The rubric {rubric.name} has several judges. Choose one: {', '.join(names)}.")
    order.rubric, order.judge = rubric.name, order.judge or names[0]
    if order.judge not in names:
        raise InputError(
            f"judge: {order.judge!r} is no model that judges {rubric.name}. {suggestion(order.judge, names)}"
        )
    if not 0 <= order.rounds <= MOST_ROUNDS:
        raise InputError(f"rounds: must be between 1 and {MOST_ROUNDS}.")
    if order.max_calls < 0:
        raise InputError("max_calls: must be above 0.")
    if not 0 <= order.max_spend < math.inf:
        raise InputError("max_spend: must be a number of US dollars above 0.")
    order.rounds, order.max_calls = order.rounds or DEFAULT_ROUNDS, order.max_calls or DEFAULT_MAX_CALLS
    if order.max_spend:  # the cap lives in the suite alone, where a resume can raise it
        suite.max_spend, order.max_spend = order.max_spend, 0
    spec.calibrate_only = True
