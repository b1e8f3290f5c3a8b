"""A model server in a process of its own. It can answer late, and limit its rate.

The model `bot` repeats the question, and the others fail whatever says BAD.
"""

import asyncio
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from urllib.request import urlopen

import orjson
import uvloop
from aiohttp import web

from benchmarks.peers.replies import peer_reply

ANSWER = (
    "You get 25 days of paid leave a year, and you may carry five of them over until the end of March. " * 3
)
REASON = (
    "The response gives the entitlement as the context states it, and adds nothing that the context lacks."
)


@dataclass
class Counts:
    calls: int = 0
    refusals: int = 0
    most_in_flight: int = 0
    first_vote_time: float = 0
    last_vote_time: float = 0


class Bucket:
    """Holds a second's worth of calls, and fills evenly."""

    def __init__(self, per_second: float) -> None:
        self._rate = self._tokens = per_second
        self._time = time.monotonic()

    def admits(self) -> bool:
        earlier, self._time = self._time, time.monotonic()
        self._tokens = min(self._rate, self._tokens + (self._time - earlier) * self._rate)
        admitted = self._tokens >= 1
        self._tokens -= admitted
        return admitted


def completion(body: dict) -> bytes:
    said = body["messages"][-1]["content"]
    said = said if isinstance(said, str) else said[0]["text"]
    content, failing = f"{said} {ANSWER}", "BAD" in said
    if body["model"] != "bot":
        verdict = {"reason": REASON, "label": "fail" if failing else "pass"}
        content = peer_reply(said, failing, REASON) or orjson.dumps(verdict).decode()
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
    usage = {"prompt_tokens": 420, "completion_tokens": 40, "total_tokens": 460}
    reply = {"id": "c", "object": "chat.completion", "created": 0, "model": body["model"]}
    return orjson.dumps(reply | {"choices": [choice], "usage": usage})


async def serve(seconds: float, per_second: float) -> None:
    counts, bucket, in_flight = Counts(), per_second and Bucket(per_second), 0

    async def handle(request: web.BaseRequest) -> web.Response:
        nonlocal in_flight
        if request.path == "/counts":
            return web.json_response(asdict(counts))
        body = orjson.loads(await request.read())
        if bucket and not bucket.admits():
            counts.refusals += 1
            refusal = {"error": {"message": "Too many requests.", "type": "rate_limit_error"}}
            return web.json_response(refusal, status=429, headers={"Retry-After": "1"})
        counts.calls += 1
        if seconds:
            in_flight += 1
            counts.most_in_flight = max(counts.most_in_flight, in_flight)
            await asyncio.sleep(seconds)
            in_flight -= 1
        if body["model"] != "bot":
            counts.last_vote_time = time.monotonic()
            counts.first_vote_time = counts.first_vote_time or counts.last_vote_time
        return web.Response(body=completion(body), content_type="application/json")

    runner = web.ServerRunner(web.Server(handle, access_log=None))
    await runner.setup()
    listener = socket.create_server(("127.0.0.1", 0))
    await web.SockSite(runner, listener, backlog=1024).start()
    print(listener.getsockname()[1], flush=True)
    await asyncio.Event().wait()


@contextmanager
def stand_in(seconds: float = 0, per_second: float = 0) -> Iterator[str]:
    """Yields its address."""
    command = [sys.executable, "-m", "benchmarks.stand_in", str(seconds), str(per_second)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f"http://127.0.0.1:{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def counts_at(url: str) -> Counts:
    with urlopen(f"{url}/counts") as reply:
        return Counts(**json.load(reply))


if __name__ == "__main__":
    uvloop.run(serve(*map(float, sys.argv[1:])))
