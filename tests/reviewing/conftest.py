import uuid
from contextlib import closing

import pytest

from jurybox.sync_client import SyncClient
from jurybox_proto import review_pb2 as api
from jurybox_proto.service_pb2 import GetReportRequest, GetRunRequest, WatchRunRequest
from tests.support.servers import TOKEN, Installation, Nats
from tests.support.stand_in import truth_of
from tests.support.team import cases
from tests.support.waiting import wait_until


@pytest.fixture(scope="session")
def hosted(tmp_path_factory, postgres):
    """The annotation service apart from the rest, on NATS and PostgreSQL."""
    folder = tmp_path_factory.mktemp("reviewing")
    settings = {"JURYBOX_ALLOWED_HOSTS": "127.0.0.1", "JURYBOX_DATABASE_URL": postgres.new_database()}
    with (
        closing(Nats(folder / "nats")) as nats,
        closing(Installation(folder, JURYBOX_NATS_URL=nats.url, **settings)) as installation,
    ):
        installation.serve("annotation", "gateway generator collector judge-runner aggregator")
        yield installation


@pytest.fixture
def server(request, team):
    """A test is embedded unless it says otherwise."""
    if getattr(request, "param", "embedded") == "hosted":
        yield request.getfixturevalue("hosted")
    else:
        with request.getfixturevalue("shared_server").new_project(team) as site:
            yield site


# For the tests that lean on queries. tests/web takes the same steps on SQLite.
on_postgresql = pytest.mark.parametrize("server", ["hosted"], indirect=True)
on_both_databases = pytest.mark.parametrize("server", ["embedded", "hosted"], indirect=True)


class Room:
    """A team's run, and its reviewers at their gRPC clients."""

    def __init__(self, team, server):
        self.team, self.run_id = team, ""
        team.environment = server.client_settings
        self._client = SyncClient(server.address, TOKEN, team.environment.get("JURYBOX_PROJECT", ""))
        team.suite.update(name=uuid.uuid4().hex, sample_size=12)
        del team.suite["calibration"]
        team.write("cases.jsonl", cases(40, bad_every=2))

    def start(self):
        result = self.team.run()
        assert result.status in (0, 3), result.output
        self.run_id = result.report["run_id"]
        return result

    def call(self, name, request):
        return getattr(self._client, name)(request)

    def reviewer(self, name, kind=api.QUEUE_KIND_SAMPLE, **more):
        return Reviewer(self, api.Desk(**{"run_id": self.run_id, "kind": kind, "reviewer": name, **more}))

    def run(self):
        return self.call("get_run", GetRunRequest(run_id=self.run_id)).run

    def report(self):
        list(self.call("watch_run", WatchRunRequest(run_id=self.run_id)))
        return self.call("get_report", GetReportRequest(run_id=self.run_id)).report

    def labelling(self):
        return self.call("get_labelling", api.GetLabellingRequest(run_id=self.run_id))

    def history(self, name):
        return self.call("list_label_history", api.ListLabelHistoryRequest(name=name)).labels

    def queues(self, reviewer):
        return self.call("list_queues", api.ListQueuesRequest(reviewer=reviewer, run_id=self.run_id)).queues


class Reviewer:
    def __init__(self, room, desk):
        self._room, self.desk = room, desk
        self.take()

    @property
    def item(self):
        return self.screen.assignment if self.screen.HasField("assignment") else None

    def take(self, **more):
        self.screen = self._room.call("take_item", api.TakeItemRequest(desk=self.desk, **more))
        return self.item

    def label(self, label=None, note=""):
        """Returns the item that was labelled. By default the label is the right one."""
        item = self.item
        request = api.GiveLabelRequest(
            desk=self.desk, name=item.name, label=label or truth_of(item.record.response), note=note
        )
        self.screen = self._room.call("give_label", request).next
        return item

    def label_all(self, **how):
        labelled = []
        while self.item:
            labelled.append(self.label(**how))
        return labelled

    def skip(self):
        item = self.item
        self.screen = self._room.call("skip_item", api.SkipItemRequest(desk=self.desk, name=item.name)).next
        return item

    def undo(self, name=None):
        request = api.UndoLabelRequest(desk=self.desk, name=name or self.screen.last.name)
        self.screen = self._room.call("undo_label", request).next

    def assistance(self, name):
        def answered():
            request = api.GetAssistanceRequest(name=name, reviewer=self.desk.reviewer)
            made = self._room.call("get_assistance", request).assistance
            return made if made.state != api.ASSISTANCE_STATE_PENDING else None

        return wait_until(answered)


@pytest.fixture
def room(team, server):
    return Room(team, server)
