"""Tokens, what a reviewer's can do, and the audit log."""

import asyncio

import pytest

from jurybox.errors import ForbiddenError, InputError, UnauthenticatedError
from jurybox_gateway.access.admitted import Admitted
from jurybox_gateway.access.caller import OPERATORS_TOKEN, Caller
from jurybox_gateway.access.rules import RULES
from jurybox_proto.service_pb2 import ListPresetsRequest, ListPresetsResponse
from tests.support.stand_in import on_cases, vote
from tests.tenancy.tenant import call


def test_a_token_works_until_it_expires_or_is_revoked_and_is_never_stored(site, ours):
    one, other = (ours.call("CreateToken", name="build", role="ROLE_VIEWER", days=2) for _ in range(2))
    assert one.token.expire_time.seconds - one.token.create_time.seconds == 2 * 86400
    for made in one, other:
        call(site, made.secret, "", "ListRuns")
        assert made.secret.encode() not in site.team.stored_bytes() + site.log.encode()
    ours.call("RevokeToken", token_id=one.token.id)
    site.sql(f"UPDATE tokens SET expire_time = 1 WHERE id = '{other.token.id}'")
    for made, cause in (one, "refused the token"), (other, "has expired"):
        with pytest.raises(UnauthenticatedError, match=cause):
            call(site, made.secret, "", "ListRuns")


@pytest.mark.parametrize("wrong", [{"days": 367}, {"role": "ROLE_UNSPECIFIED"}, {"name": " "}])
def test_a_token_needs_a_name_a_role_and_an_end(ours, wrong):
    with pytest.raises(InputError):
        ours.call("CreateToken", **{"name": "build", "role": "ROLE_VIEWER"} | wrong)


def test_a_reviewer_labels_only_under_their_own_name_and_overrides_nothing(ours):
    reviewer, desk = (
        ours.caller("reviewer"),
        {"run_id": ours.run, "kind": "QUEUE_KIND_SAMPLE", "reviewer": "Olive"},
    )
    name = reviewer("TakeItem", desk=desk).assignment.name
    reviewer("GiveLabel", desk=desk, name=name, label="pass")
    with pytest.raises(ForbiddenError):
        reviewer("GiveLabel", desk={"run_id": ours.run}, name=name, label="fail")
    assert [each.reviewer for each in ours.call("ListLabelHistory", name=name).labels] == ["reviewer (token)"]
    with pytest.raises(InputError, match="cannot end in"):
        ours.call("InvitePerson", name="Reviewer (Token)", role="ROLE_REVIEWER")


def test_a_reviewer_never_gets_votes(site, ours):
    site.team.stand_in.models["poor"] = on_cases(lambda _: vote("pass"))
    suite = ours.settings()
    suite["models"]["b"] = site.team.model("poor")
    suite["rubrics"][0]["judges"].append("b")
    run = ours.ended(ours.submit(30, suite)).id
    desk = {"run_id": run, "kind": "QUEUE_KIND_REVIEW", "reviewer": "Eddie", "hide_votes": False}
    shown = {role: ours.caller(role)("TakeItem", desk=desk).assignment for role in ("reviewer", "editor")}
    assert [(each.HasField("name"), len(each.votes)) for each in shown.values()] == [(True, 0), (True, 2)]


def test_only_an_admin_can_settle_a_disagreement_that_they_are_part_of(ours):
    run = ours.ended(ours.submit(suite=ours.settings(reviewers=2))).id
    for reviewer, label in ("reviewer (token)", "pass"), ("Lena", "fail"):
        desk, item = ours.take(run, reviewer)
        ours.call("GiveLabel", desk=desk, name=item.name, label=label)
    desk = {"run_id": run, "kind": "QUEUE_KIND_ADJUDICATION", "reviewer": "reviewer (token)", "owner": True}
    given = [
        ours.caller(role)("TakeItem", desk=desk).HasField("assignment")
        for role in ("reviewer", "editor", "admin")
    ]
    assert given == [False, False, True]


async def test_a_call_with_no_rule_is_refused_to_all_but_the_operators_token(monkeypatch):
    class Behind:
        async def list_presets(self, _):
            return ListPresetsResponse()

        async def record(self, event, outcome, details):
            outcomes.append(outcome)

    outcomes = []
    monkeypatch.delitem(RULES, "ListPresets")
    await Admitted(Behind(), Behind(), "hr", OPERATORS_TOKEN).list_presets(ListPresetsRequest())
    person = Caller(OPERATORS_TOKEN.person, is_operator=True)
    with pytest.raises(ForbiddenError):
        await Admitted(Behind(), Behind(), "hr", person).list_presets(ListPresetsRequest())
    assert outcomes == ["begun", "done", "refused"]


def test_the_log_has_each_change_and_refusal_and_no_secret_or_users_text(site, ours, theirs):
    run, viewer, page = ours.run, site.token("viewer", ours.name), ours.client("viewer")
    desk, item = ours.take(run, "Lena")
    before = len(ours.events())
    ours.call("GiveLabel", desk=desk, name=item.name, label="pass", note="a private note")
    call(site, viewer, "", "GetReport", run_id=run)
    link = ours.call("InvitePerson", name="Private Name", role="ROLE_EDITOR").link
    for token, project, name in (viewer, "", "CancelRun"), (viewer, theirs.name, "GetRun"):
        with pytest.raises(ForbiddenError):
            call(site, token, project, name, run_id=run)
    with pytest.raises(InputError):
        ours.call("CancelRun", run_id="A private note")
    page.get("/people")
    events = ours.events()[:-before][::-1]
    operator = "The operator's token"
    assert [(each.actor.name, each.action, each.outcome, dict(each.details)) for each in events] == [
        (operator, "GiveLabel", "done", {"run": run, "position": str(item.name.position)}),
        (operator, "InvitePerson", "done", {"person": link.person.id, "role": "editor"}),
        ("viewer (token)", "CancelRun", "refused", {"run": run}),
        ("viewer (token)", "EnterProject", "refused", {"project": theirs.name}),
        (operator, "CancelRun", "rejected", {}),
        ("Vera", "GET /people", "refused", {}),
    ]
    assert list(theirs.events()) == []


def test_a_change_is_in_the_log_before_it_is_made_so_that_no_crash_can_hide_it(site, ours):
    during = []

    async def bot(_):
        during.extend(await asyncio.to_thread(ours.events))
        return "Here."

    site.team.stand_in.models["watching"], suite = bot, ours.settings()
    suite["models"]["bot"]["model"] = "watching"
    ours.call("ProbeTarget", spec={"suite": suite, "target": "current"}, record={"input": "Hello?"})
    assert [(each.action, each.outcome) for each in (*during, *ours.events())] == [
        ("ProbeTarget", "begun"),
        ("ProbeTarget", "done"),
    ]


def test_pages_of_the_log_hold_each_event_once_and_only_an_operator_reads_the_operators(ours):
    admin = ours.caller("admin")
    for _ in range(4):
        ours.new_person()
    first = admin("ListAuditEvents", page_size=3)
    whole = list(ours.events())
    ours.new_person()
    second = admin("ListAuditEvents", page_size=3, page_token=first.next_page_token)
    assert ([*first.events, *second.events], second.next_page_token) == (whole, "")
    with pytest.raises(ForbiddenError):
        admin("ListAuditEvents", operators=True)


def test_a_reviewer_is_not_told_why_a_run_ended(ours):
    run = ours.new_paused_run()
    told = [bool(ours.caller(role)("GetRun", run_id=run).run.state_reason) for role in ("reviewer", "viewer")]
    assert told == [False, True]
