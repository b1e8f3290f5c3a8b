"""A server's counters and histograms. Only `jurybox serve` loads this."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import Generic, TypeVar

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics

from jurybox_proto.bus_pb2 import Task
from jurybox_runtime.telemetry.calls import Peer

T = TypeVar("T", bound=Hashable)

OTHER = "other"
MOST_PEERS = 50
MOST_METHODS = 300
LONGEST_NAME = 100
QUICK_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
SLOW_SECONDS = (0.03, 0.1, 0.3, 1, 2, 5, 10, 30, 60, 120, 300, 900)
ROLES = ("target", "judge", "generator", "assistant")
_TASK_KINDS = [kind.name for kind in Task.DESCRIPTOR.oneofs_by_name["kind"].fields]


class Capped(Generic[T]):
    """The first values that come keep their names, and the rest share one."""

    def __init__(self, most: int, rest: T) -> None:
        self._most = most
        self._rest = rest
        self._known: set[T] = set()

    def __call__(self, value: T) -> T:
        if len(self._known) < self._most:
            self._known.add(value)
        return value if value in self._known else self._rest


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._method = Capped(MOST_METHODS, OTHER)
        self._peer = Capped(MOST_PEERS, Peer(OTHER, OTHER))
        api, peer = ["protocol", "method"], ["host", "model"]
        self._api_calls = self._counter("api_calls", "API calls.", [*api, "outcome"])
        self._api_seconds = self._histogram("api_call", "How long API calls take.", api, QUICK_SECONDS)
        self._task_seconds = self._histogram("task", "How long tasks take.", ["kind"], SLOW_SECONDS)
        self._requests = self._counter("requests", "Requests to models and applications.", [*peer, "outcome"])
        self._request_seconds = self._histogram("request", "How long those take.", peer, SLOW_SECONDS)
        self._tasks = self._zeroed(
            "tasks", "Attempts at tasks.", kind=_TASK_KINDS, outcome=("done", "failed", "handed_back")
        )
        self._retries = self._zeroed("task_retries", "Attempts after a failure or a crash.", kind=_TASK_KINDS)
        self._replies = self._zeroed("replies", "Models' replies.", role=ROLES, source=("paid", "cache"))
        self._unpriced = self._zeroed("unpriced_replies", "Paid replies of unknown cost.", role=ROLES)
        self._tokens = self._zeroed("tokens", "Tokens paid for.", role=ROLES, type=("input", "output"))
        self._usd = self._zeroed("cost_usd", "What models' replies cost.", role=ROLES)

    def api_call(self, protocol: str, method: str, outcome: str, seconds: float) -> None:
        method = self._method(method)
        self._api_calls.labels(protocol, method, outcome).inc()
        self._api_seconds.labels(protocol, method).observe(seconds)

    def task(self, kind: str, outcome: str, attempt: int, seconds: float) -> None:
        self._tasks.labels(kind, outcome).inc()
        self._retries.labels(kind).inc(attempt > 1)
        self._task_seconds.labels(kind).observe(seconds)

    def request(self, peer: Peer, outcome: str, seconds: float) -> None:
        peer = self._peer(peer)
        names = peer.host[:LONGEST_NAME], peer.model[:LONGEST_NAME]
        self._requests.labels(*names, outcome).inc()
        self._request_seconds.labels(*names).observe(seconds)

    def spent(self, row: dict[str, float], role: str) -> None:
        """`row` has the amounts of the table `spend`."""
        self._replies.labels(role, "paid").inc(row["calls"])
        self._replies.labels(role, "cache").inc(row["cached"])
        self._unpriced.labels(role).inc(row["unpriced"])
        self._tokens.labels(role, "input").inc(row["input_tokens"])
        self._tokens.labels(role, "output").inc(row["output_tokens"])
        self._usd.labels(role).inc(row["usd"])

    def _counter(self, name: str, meaning: str, labels: Sequence[str]) -> Counter:
        return Counter(f"jurybox_{name}", meaning, labels, registry=self.registry)

    def _zeroed(self, name: str, meaning: str, **labels: Sequence[str]) -> Counter:
        """Prometheus sees no increase in a series that starts above zero."""
        counter = self._counter(name, meaning, list(labels))
        for values in product(*labels.values()):
            counter.labels(*values)
        return counter

    def _histogram(
        self, name: str, meaning: str, labels: Sequence[str], buckets: Sequence[float]
    ) -> Histogram:
        return Histogram(f"jurybox_{name}_seconds", meaning, labels, registry=self.registry, buckets=buckets)
