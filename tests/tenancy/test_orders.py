"""Tuning, themes and simulated users keep to a project's hosts and budget."""

import pytest

from jurybox.errors import InputError
from jurybox_proto.run_pb2 import RUN_STATE_PAUSED
from tests.tenancy.tenant import Tenant, unique
from tests.tenancy.test_reach import unlisted
from tests.tenancy.test_sharing import priced
from tests.tuning.blind_spot import blind_judge, rows

__all__ = ["unlisted"]

SCENARIO = {"id": "1", "input": "Hello.", "locale": "en", "scenario": {"goal": "Learn about leave."}}


def tuning(tenant, suite):
    tenant.site.team.stand_in.models["blind"] = blind_judge
    suite["models"]["a"]["model"] = "blind"
    return {"spec": {"suite": suite, "order": {"tuning": {"rubric": "quality"}}}, "calibration": rows()}


def themes(tenant, suite):
    run = tenant.ended(tenant.submit(suite=priced(tenant)))
    return {"spec": {"suite": suite, "order": {"themes": {"run_id": run.id}}}}


def scenario(tenant, suite):
    return {"spec": {"suite": suite | {"simulated_user": "writer"}, "target": "current"}, "cases": [SCENARIO]}


@pytest.mark.parametrize("work", [tuning, themes, scenario])
def test_its_model_must_be_on_a_listed_host_and_is_not_called_past_the_budget(hosted, unlisted, work):
    ours, model = Tenant(hosted), unique()
    request = work(ours, priced(ours, writer={"model": model}))
    writer = request["spec"]["suite"]["models"]["writer"]
    listed = writer["base_url"]
    writer["base_url"] = f"{unlisted.url}/v1"
    with pytest.raises(InputError, match="may not call"):
        ours.call("SubmitRun", **request)
    writer["base_url"] = listed
    hosted.call("SetBudget", project=ours.name, budget=0)
    run = ours.ended(ours.call("SubmitRun", **request).run.id)
    assert (run.state, "budget of the project" in run.state_reason) == (RUN_STATE_PAUSED, True)
    assert hosted.team.stand_in.calls_to(model) == []
