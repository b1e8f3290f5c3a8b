"""A model server whose replies depend only on the request. It counts each distinct request that it serves."""

import asyncio
import re
import socket
import threading
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

import orjson
import uvloop
from aiohttp import web

from drills.checks import wait_for

LATENCY_SECONDS = 0.02
TARGET, WRITER, JUDGES = "bot", "writer", ("a", "b", "c")
# A model's name, and the hash of a request to it.
Calls = Counter[tuple[str, int]]


class Moment:
    """One call of a run, whose reply is held back. So a fault is sure to meet work in flight."""

    def __init__(self, models: Collection[str], calls_before: int) -> None:
        self.models = models
        self.calls_before = calls_before
        self.caller = ""
        self.is_over = False

    def __enter__(self) -> "Moment":
        wait_for(f"a call to {' or '.join(self.models)}", lambda: self.caller)
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over = True


class StandIn:
    """Each suite has an address of its own here, and its calls are counted apart."""

    def __init__(self) -> None:
        self.calls: dict[str, Calls] = defaultdict(Counter)
        self.moments: dict[str, list[Moment]] = defaultdict(list)
        self._is_down = False
        self.turned_away = 0
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._closed = threading.Event()
        self._thread = threading.Thread(target=uvloop.run, args=[self._serve(listener)])
        self._thread.start()

    def go_down(self, is_down: bool) -> None:
        self._is_down = is_down

    def reset(self) -> None:
        for moments in self.moments.values():
            for moment in moments:
                moment.is_over = True
        self.calls, self.moments = defaultdict(Counter), defaultdict(list)
        self._is_down, self.turned_away = False, 0

    def close(self) -> None:
        self.reset()
        self._closed.set()
        self._thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        runner = web.ServerRunner(web.Server(self._handle, access_log=None))
        await runner.setup()
        await web.SockSite(runner, listener, backlog=1024).start()
        await asyncio.to_thread(self._closed.wait)
        await runner.cleanup()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        try:
            sent = await request.read()
        except ConnectionError:  # its caller was killed
            return web.Response(status=400)
        if self._is_down:
            self.turned_away += 1
            return web.json_response({"error": {"message": "Down for a while."}}, status=503)
        body, suite = orjson.loads(sent), request.path.split("/")[1]
        self.calls[suite][body["model"], hash(sent)] += 1
        for moment in self.moments[suite]:
            moment.calls_before -= body["model"] in moment.models
            if moment.calls_before < 0 and body["model"] in moment.models and not moment.caller:
                moment.caller = request.headers["Authorization"].removeprefix("Bearer ")
                while not moment.is_over:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        await asyncio.sleep(LATENCY_SECONDS)
        message = {"role": "assistant", "content": _reply(body)}
        completion = {
            "model": body["model"],
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": len(sent) // 4, "completion_tokens": 20},
        }
        return web.Response(body=orjson.dumps(completion), content_type="application/json")


def _reply(body: dict[str, Any]) -> str:
    model, said = body["model"], body["messages"][-1]["content"]
    chance = zlib.crc32(f"{model}{said}".encode())
    if model == TARGET:
        return f"The answer to {said}"
    if model == WRITER:
        question = "Could you please tell me what the rules of the company are about {}?"
        written = [
            {"number": number, "input": question.format(chance * number), "expected": ["A fact."]}
            for number in map(int, re.findall(r"\nCase (\d+)\n", said))
        ]
        return orjson.dumps({"cases": written}).decode()
    # One judge errs now and then, so that a vote which went astray would show in the report.
    fails = ("BAD" in said) != (model == JUDGES[-1] and chance % 12 == 0)
    return orjson.dumps({"reason": "It reads so.", "label": "fail" if fails else "pass"}).decode()
