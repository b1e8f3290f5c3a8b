"""The gRPC client of a Jurybox server, for programs that have no event loop."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

import grpc

from jurybox.api import suite_parts
from jurybox.connection import OPTIONS, RETRY_SECONDS, Connection, Retries, Upload, with_request_id
from jurybox.methods import METHODS, Method
from jurybox.saving import replacing
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import SyncCalls
from jurybox_proto.export_pb2 import ExportReportRequest
from jurybox_proto.report_pb2 import Report


class SyncClient(SyncCalls):
    """Takes what `jurybox.client.Client` takes, and does the same. Threads may share one."""

    def __init__(
        self,
        server: str,
        token: str,
        project: str = "",
        server_ca: Path | None = None,
        retry_seconds: float = RETRY_SECONDS,
    ) -> None:
        self._connection = to = Connection(server, token, project, server_ca, retry_seconds)
        self._channel: Any = (
            grpc.secure_channel(to.address, to.tls, OPTIONS)
            if to.tls
            else grpc.insecure_channel(to.address, OPTIONS)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._channel.close()

    def run_suite(self, path: Path | str, target: str = "", *, fresh: bool = False) -> Report:
        """Runs a suite file, or resumes its unfinished run, and waits for the report."""
        return self.wait_for_report(self.submit_run(suite_parts(path, target, fresh=fresh)).run.id)

    def wait_for_report(self, run_id: str) -> Report:
        """Waits until the run stops. The report's `state` says whether it finished."""
        for change in self.watch_run(api.WatchRunRequest(run_id=run_id)):
            last = api.GetReportRequest(run_id=change.run.id, revision=change.run.revision)
        return self.get_report(last).report

    def download(self, report: Report, file: str, to: Path | str) -> None:
        """Saves one of a report's files, such as "report.html". It appears whole or not at all."""
        request = ExportReportRequest(run_id=report.run_id, revision=report.revision, file=file)
        with replacing(Path(to)) as saved:
            saved.writelines(piece.content for piece in self.export_report(request))

    def _reply(self, method: str, request: Any) -> Any:
        called = METHODS[method]
        if called.uploads:
            return self._upload(called, request)
        call = self._channel.unary_unary(called.grpc_path, None, called.response.FromString)
        sent = with_request_id(called, request).SerializeToString()
        return self._persist(called, lambda: call(sent, metadata=self._connection.metadata))

    def _replies(self, method: str, request: Any) -> Iterator[Any]:
        called = METHODS[method]
        call = self._channel.unary_stream(called.grpc_path, None, called.response.FromString)
        retries = Retries(self._connection, called)
        while True:
            responses = call(request.SerializeToString(), metadata=self._connection.metadata)
            try:
                for response in responses:
                    request = retries.resumed_after(request, response)
                    yield response
                return
            except grpc.RpcError as failure:
                time.sleep(retries.wait_after(failure))
            finally:
                responses.cancel()

    def _upload(self, method: Method, parts: Iterable[Any]) -> Any:
        call = self._channel.stream_unary(method.grpc_path, None, method.response.FromString)
        with TemporaryFile() as file:
            upload = Upload(method, file)
            for part in parts:
                upload.add(part)
            return self._persist(method, lambda: call(iter(upload), metadata=self._connection.metadata))

    def _persist(self, method: Method, call: Callable[[], Any]) -> Any:
        retries = Retries(self._connection, method)
        while True:
            try:
                response = call()
            except grpc.RpcError as failure:
                time.sleep(retries.wait_after(failure))
            else:
                self._connection.has_answered = True
                return response
