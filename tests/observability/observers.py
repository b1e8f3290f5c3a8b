"""A real Prometheus and a real OTLP receiver on loopback, and the operations ports that they watch."""

import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from tests.support.needs import missing
from tests.support.servers import free_port, stop
from tests.support.waiting import PATIENCE_SECONDS, wait_until

ROOT = Path(__file__).parents[2]
FILES = ROOT / "charts" / "jurybox" / "files"


def program(name, package):
    return shutil.which(name) or missing(name, f"apt-get install {package}")


def get(url):
    """The status and the body, or None while nothing listens."""
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE_SECONDS) as reply:
            return reply.status, reply.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()
    except (URLError, ConnectionError):
        return None, ""


def operations_urls(log):
    return re.findall(r"Metrics: (\S+)/metrics", log)


class Prometheus:
    def __init__(self, folder, urls):
        targets = [url.removeprefix("http://") for url in urls]
        settings = {
            "global": {"scrape_interval": "1s"},
            "scrape_configs": [{"job_name": "jurybox", "static_configs": [{"targets": targets}]}],
        }
        (folder / "prometheus.yml").write_text(json.dumps(settings))
        address = f"127.0.0.1:{free_port()}"
        self._url = f"http://{address}"
        command = [program("prometheus", "prometheus"), "--config.file=prometheus.yml"]
        command += ["--storage.tsdb.path=prometheus", f"--web.listen-address={address}"]
        self._process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    def wait_for(self, query):
        wait_until(lambda: get(f"{self._url}/-/ready")[0] == 200 and self.values(query))

    def values(self, query):
        status, body = get(f"{self._url}/api/v1/query?{urlencode({'query': query})}")
        assert status == 200, (query, body)
        return [float(series["value"][1]) for series in json.loads(body)["data"]["result"]]

    def close(self):
        stop(self._process)


@dataclass
class Span:
    service: str
    name: str
    trace: str
    id: str
    parent: str
    attributes: dict
    events: list


class Receiver(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []
        self.requests = []
        self._server = grpc.server(ThreadPoolExecutor(1))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(self, self._server)
        port = self._server.add_insecure_port("127.0.0.1:0")
        self.settings = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}",
            "OTEL_BSP_SCHEDULE_DELAY": "100",
        }
        self._server.start()

    def Export(self, request, context):  # noqa: N802
        self.requests.append(request.SerializeToString())
        for batch in request.resource_spans:
            service = _plain(batch.resource.attributes)["service.name"]
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                ids = span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex()
                events = [_plain(event.attributes)["error.type"] for event in span.events]
                self.spans.append(Span(service, span.name, *ids, _plain(span.attributes), events))
        return trace_service_pb2.ExportTraceServiceResponse()

    def named(self, name):
        return [span for span in self.spans if span.name == name]

    def trace_of(self, root):
        return [span for span in self.spans if span.trace == root.trace]

    def close(self):
        self._server.stop(0).wait()


def unconnected(spans):
    """The spans whose parent is not among them. A whole trace has one: its root."""
    known = {span.id for span in spans}
    return [span for span in spans if span.parent not in known]


def _plain(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}
