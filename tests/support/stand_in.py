"""A real HTTP server on loopback that stands in for paid models and for applications."""

import asyncio
import inspect
import json
import re
import threading
import time
from dataclasses import dataclass

import uvloop
from aiohttp import web


@dataclass
class Call:
    path: str
    query: dict
    headers: dict
    body: object
    time: float

    @property
    def model(self):
        return self.body.get("model") if isinstance(self.body, dict) else None

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def last_message(self):
        return self.body["messages"][-1]["content"]

    def section(self, name):
        """What a judge was shown under that name."""
        return re.search(rf"<{name}-(\w+)>\n(.*)\n</{name}-\1>", self.last_message, re.DOTALL)[2]


def completion(content, *, finish="stop", model="served", usage=(100, 10), **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    reply = {"id": "c", "object": "chat.completion", "model": model, "choices": [choice]}
    if usage:
        reply["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return web.json_response(reply)


def vote(label, reason="Because of what it says."):
    return json.dumps({"reason": reason, "label": label})


def error(status, message="No.", headers=None, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


def echo_bot(call):
    return f"On {call.last_message}"


def truth_of(text):
    """In these tests a response fails when it says BAD."""
    return "fail" if "BAD" in text else "pass"


def fair_judge(call):
    return vote(truth_of(call.section("response")))


def on_cases(reply):
    """A judge that is right on the calibration file, and gives `reply` on the run's own responses."""
    return lambda call: fair_judge(call) if "earlier" in call.section("input") else reply(call)


class StandIn:
    """`models` and `routes` hold a function of the call for each model's name or path."""

    def __init__(self):
        self.models = {"bot": echo_bot}
        self.routes = {}
        self.calls = []
        self.in_flight = self.most_in_flight = 0
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._runner = web.ServerRunner(self._await(self._server()), shutdown_timeout=0.1)
        self._await(self._start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def calls_to(self, *models):
        return [call for call in self.calls if call.model in models]

    def judge_calls(self):
        return [call for call in self.calls if call.model not in ("bot", None)]

    def close(self):
        self._await(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _server(self):
        return web.Server(self._handle, access_log=None)

    async def _start(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()

    async def _handle(self, request):
        raw = await request.content.read()
        call = Call(
            request.path,
            dict(request.query),
            dict(request.headers),
            json.loads(raw) if raw else None,
            time.time(),
        )
        self.calls.append(call)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = (self.routes.get(call.path) or self.models.get(call.model, fair_judge))(call)
            reply = await reply if inspect.isawaitable(reply) else reply
        finally:
            self.in_flight -= 1
        if isinstance(reply, Stream):
            return await reply.send(request)
        if isinstance(reply, str):
            return completion(reply)
        return web.json_response(reply) if isinstance(reply, dict) else reply


@dataclass
class Stream:
    """A reply sent a byte at a time. `cut` drops the connection instead of ending it."""

    text: str
    content_type: str = "text/event-stream"
    cut: bool = False

    async def send(self, request):
        reply = web.StreamResponse(headers={"Content-Type": self.content_type})
        await reply.prepare(request)
        for byte in self.text.encode():
            await reply.write(bytes([byte]))
            await asyncio.sleep(0)
        if self.cut:
            request.transport.close()
        return reply
