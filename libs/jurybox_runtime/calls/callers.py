"""A process's connections to the outside, shared by its services and runs."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from yarl import URL

from jurybox.suite.templates import placeholders
from jurybox_core.digest import digest
from jurybox_proto.suite_pb2 import HttpTarget, Model, Suite
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.budget import Budget, MonthlyBudget, RunBudget
from jurybox_runtime.calls.endpoint import Endpoint
from jurybox_runtime.calls.limits import Hold, LearntPace, Pace
from jurybox_runtime.calls.spend import count_spend
from jurybox_runtime.store.content import message_digest
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Journal
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.projects import INSTALLATION
from jurybox_runtime.telemetry.calls import Peer

if TYPE_CHECKING:
    from jurybox_runtime.calls.http import Http
    from jurybox_runtime.calls.model import ModelClient
    from jurybox_runtime.telemetry.metrics import Metrics

# Statuses that say the key or the model's name is wrong, so that every other call would fail too.
FATAL_FOR_A_MODEL = (401, 403, 404)
FATAL_FOR_AN_APPLICATION = (401,)


class Callers:
    """Each thing lives as long as some run holds it. The HTTP libraries load only for runs that call out."""

    def __init__(self, database: Database, access: Access, metrics: "Metrics | None" = None) -> None:
        self.access = access
        self.journal = Journal(database, partial(count_spend, metrics) if metrics else None)
        self._database = database
        self._http: Http | None = None
        self._budgets: WeakValueDictionary[str, MonthlyBudget] = WeakValueDictionary()
        self._holds: WeakValueDictionary[tuple[str, str], Hold] = WeakValueDictionary()
        self._learnt_paces: WeakValueDictionary[tuple[str, str], LearntPace] = WeakValueDictionary()
        self._endpoints: WeakValueDictionary[tuple[str, ...], Endpoint] = WeakValueDictionary()
        self._models: WeakValueDictionary[tuple[str, ...], ModelClient] = WeakValueDictionary()

    @property
    def http(self) -> "Http":
        from jurybox_runtime.calls.http import Http

        self._http = self._http or Http(self.access)
        return self._http

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    def model(self, project: str, name: str, model: Model) -> "ModelClient":
        from jurybox_runtime.calls.model import ModelClient

        url = URL(model.base_url)
        provider = digest(model.base_url.rstrip("/"), model.api_key_env)
        endpoint = self._endpoint(
            project, f"The model {name}", model, url, provider, [model.api_key_env], FATAL_FOR_A_MODEL
        )
        key = project, name, message_digest(model)
        access = self.access.for_project(project)
        client = self._models.get(key) or ModelClient(model, endpoint, self.http, access, self.journal)
        return self._models.setdefault(key, client)

    def application(self, project: str, name: str, target: HttpTarget, url: URL) -> Endpoint:
        provider, keys = digest(str(url.origin())), placeholders(target, "secret")
        return self._endpoint(
            project, f"The target {name}", target, url, provider, keys, FATAL_FOR_AN_APPLICATION
        )

    def search_api(self, project: str, url: URL, key: str) -> Endpoint:
        return self._endpoint(
            project, "The search API", HttpTarget(concurrency=1), url, digest(str(url)), [key], fatal=()
        )

    def budget(self, run: RunKey, suite: Suite) -> Budget:
        monthly = self._budgets.setdefault(run.project, MonthlyBudget(self._database, run.project))
        return RunBudget(self._database, run, suite.max_spend or None, monthly)

    def _endpoint(
        self,
        project: str,
        name: str,
        entry: Model | HttpTarget,
        url: URL,
        provider: str,
        secret_names: Iterable[str],
        fatal: tuple[int, ...],
    ) -> Endpoint:
        key, host = (project, name, message_digest(entry)), url.host or ""
        peer = Peer(host, getattr(entry, "model", ""))
        credentials = list(
            filter(None, map(self.access.for_project(project).credential, sorted(secret_names)))
        )
        # A provider counts by key, so projects that use the operator's share its limits.
        owner, account = (INSTALLATION, digest(credentials[0].env)) if credentials else (project, provider)
        hold = self._holds.setdefault((owner, account), Hold(self._database, owner, account, host))
        learnt_pace = self._learnt_paces.setdefault((owner, account), LearntPace())
        paces = []
        if rate := entry.requests_per_minute:
            # With the rate in a shared key, a project that states a very low one slows nobody else.
            paced = digest(account, peer.model or url.path, str(rate) if credentials else "")
            paces.append(Pace(self._database, owner, paced, rate))
        paces += [
            Pace(self._database, INSTALLATION, digest(each.env, "rate"), each.requests_per_minute)
            for each in credentials
            if each.requests_per_minute
        ]

        def hold_for(run: str) -> Hold:
            return Hold(self._database, project, digest(provider, peer.model, run), host)

        endpoint = Endpoint(name, peer, entry.concurrency, hold, hold_for, paces, learnt_pace, fatal)
        return self._endpoints.setdefault(key, endpoint)
