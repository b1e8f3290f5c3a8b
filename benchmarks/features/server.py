"""`jurybox serve` on the bench's home, with as much of everything as a team gathers in time."""

import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import httpx2

from benchmarks.features import golden, results, runs
from benchmarks.features.bench import Bench
from benchmarks.features.suites import Corpus, rubric, write_suite
from jurybox.suite.file import read_suite
from jurybox.sync_client import SyncClient
from jurybox_proto import people_pb2, projects_pb2, suites_pb2
from jurybox_proto.generation_pb2 import CaseOrder, Order
from jurybox_proto.review_pb2 import Desk, TakeItemRequest
from jurybox_proto.run_pb2 import RUN_KIND_TUNING
from jurybox_proto.service_pb2 import ListRunsRequest, WatchRunRequest
from tests.support.servers import TOKEN, Installation

RUNS = 10
SUITES = 10
PEOPLE = 20
AUDIT_EVENTS = 300
REPEATS = 3
OWNER, REVIEWER = "Owner", "Reviewer 0"


@dataclass(frozen=True)
class Server:
    bench: Bench
    api: SyncClient
    web: httpx2.Client
    operator: httpx2.Client
    pid: int
    # What a request may name: the large run, a release, the kept suite, and so on.
    names: dict[str, str]

    def cpu(self) -> float:
        """The server's, by Linux's clock for another process. /proc counts only hundredths of a second."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def held_position(self) -> int:
        """The assistant speaks only of an item that the reviewer holds, so the owner takes one."""
        desk = Desk(run_id=self.names["withheld"], reviewer=OWNER, kind="QUEUE_KIND_SAMPLE")
        return self.api.take_item(TakeItemRequest(desk=desk)).assignment.name.position

    def time(
        self, feature: str, size: str, part: str, ask: Callable[[], object], whole: bool = False
    ) -> None:
        """The first request may compile templates or fill a cache, so it is timed apart.

        One that reads a whole run or golden set is made only once.
        """
        first = (
            (feature, size) if whole else ("The first request for a page or list", results.size(self.bench))
        )
        with self.bench.timing(*first, part, cpu=self.cpu):
            ask()
        if not whole:
            with self.bench.timing(feature, size, part, REPEATS, self.cpu):
                for _ in range(REPEATS):
                    ask()


@cache
def server(bench: Bench) -> Server:
    names = {
        "run": results.large_run(bench),
        "release": runs.release(bench),
        "suite": golden.large_set(bench),
    }
    for step in results.labels, results.themes, runs.tune:
        step(bench)
    installation = Installation(bench.folder, JURYBOX_HOME=bench.home)
    with closing(installation):
        installation.serve("")
        with SyncClient(installation.address, TOKEN) as api:
            names |= _fill(bench, api)
    # Started again, so that nothing is in its caches.
    [process] = bench.closing.enter_context(closing(installation)).serve("")
    api = bench.closing.enter_context(SyncClient(installation.address, TOKEN))
    address, link = re.findall(r"(\S+)(/sign-in/\S+)", installation.log)[-1]

    def signed_in(link: str, name: str) -> httpx2.Client:
        client = httpx2.Client(base_url=address, trust_env=False, timeout=600, follow_redirects=True)
        bench.closing.enter_context(client).post(link, data={"name": name}).raise_for_status()
        return client

    secret = api.create_operator_link(projects_pb2.CreateOperatorLinkRequest()).link.secret
    operator = signed_in(f"/sign-in/{secret}", "Operator")
    return Server(bench, api, signed_in(link, OWNER), operator, process.pid, names)


def _fill(bench: Bench, api: SyncClient) -> dict[str, str]:
    tuning = next(run for run in api.list_runs(ListRunsRequest()).runs if run.kind == RUN_KIND_TUNING)
    kept = _keep_suites(bench, api)
    order = Order(cases=CaseOrder(count=10))
    generation = api.start_suite(suites_pb2.StartSuiteRequest(id=kept, order=order)).run
    list(api.watch_run(WatchRunRequest(run_id=generation.id)))
    _make_small_runs(bench, api)
    withheld = _make_withheld_run(bench, api)
    for number in range(bench.many(PEOPLE)):
        api.invite_person(people_pb2.InvitePersonRequest(name=f"Reviewer {number}", role="ROLE_REVIEWER"))
        api.create_token(projects_pb2.CreateTokenRequest(name=f"token-{number}", role="ROLE_VIEWER"))
        api.create_project(projects_pb2.CreateProjectRequest(project=f"project-{number}"))
    for _ in range(bench.many(AUDIT_EVENTS)):
        link = api.create_link(people_pb2.CreateLinkRequest(name=REVIEWER)).link
    session = api.sign_in(people_pb2.SignInRequest(secret=link.secret)).session
    secret = api.create_link(people_pb2.CreateLinkRequest(name=REVIEWER)).link.secret
    made = {"withheld": withheld, "tuning": tuning.id, "generation": generation.id}
    return made | {"suite_id": kept, "session": session, "secret": secret}


def _keep_suites(bench: Bench, api: SyncClient) -> str:
    """The id of the one that has the large golden set."""
    file = read_suite(bench.folder / golden.large_set(bench) / "suite.yaml")
    kept = api.save_suite(suites_pb2.SaveSuiteRequest(suite=file.suite)).kept
    for role, content in (
        ("FILE_ROLE_DOCUMENT", {"documents": file.documents()}),
        ("FILE_ROLE_CALIBRATION", {"records": file.records_if_named(file.suite.calibration)}),
    ):
        api.put_suite_files([suites_pb2.PutSuiteFilesRequest(id=kept.id, role=role, last=True, **content)])
    for number in range(bench.many(SUITES)):
        file.suite.name = f"suite-{number}"
        api.save_suite(suites_pb2.SaveSuiteRequest(suite=file.suite))
    return kept.id


def _make_small_runs(bench: Bench, api: SyncClient) -> None:
    """With no labels, so that each has a sample that waits for reviewers."""
    folder = write_suite(
        bench,
        "nightly",
        files={"run": Corpus("nightly").rows(30, "context", "response")},
        targets={"current": {"recorded": "run.jsonl"}},
        judges={"overlap": {"heuristic": "context_overlap"}},
        rubrics=[rubric("accuracy", judges=["overlap"])],
    )
    for _ in range(bench.many(RUNS)):
        api.run_suite(folder / "suite.yaml", fresh=True)


def _make_withheld_run(bench: Bench, api: SyncClient) -> str:
    """The large run's responses under a poor judge, so that all of them are in the review queue."""
    folder = write_suite(
        bench,
        "withheld",
        files={"calibration": Corpus("withheld").labelled("tone")},
        targets={"current": {"recorded": "../results/run.jsonl"}},
        judges={"poor": {"heuristic": "length", "threshold": 1}},
        rubrics=[rubric("tone", judges=["poor"])],
    )
    return api.run_suite(folder / "suite.yaml").run_id
