"""A model server that answers at once. It prints its port, and counts calls at /calls."""

import asyncio
import socket

import orjson
import uvloop
from aiohttp import web

ANSWER = (
    "You get 25 days of paid leave a year, and you may carry five of them over until the end of March. " * 3
)
REASON = (
    "The response gives the entitlement as the context states it, and adds nothing that the context lacks."
)


async def serve() -> None:
    calls = 0

    async def handle(request: web.BaseRequest) -> web.Response:
        nonlocal calls
        if request.path == "/calls":
            return web.Response(text=str(calls))
        calls += 1
        body = orjson.loads(await request.read())
        said = body["messages"][-1]["content"]
        content = f"{said} {ANSWER}"
        if body["model"] != "bot":
            content = orjson.dumps({"reason": REASON, "label": "fail" if "BAD" in said else "pass"}).decode()
        reply = {
            "id": f"call-{calls}",
            "object": "chat.completion",
            "model": body["model"],
            "choices": [
                {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
            ],
            "usage": {"prompt_tokens": 420, "completion_tokens": 40, "total_tokens": 460},
        }
        return web.Response(body=orjson.dumps(reply), content_type="application/json")

    runner = web.ServerRunner(web.Server(handle, access_log=None))
    await runner.setup()
    listener = socket.create_server(("127.0.0.1", 0))
    await web.SockSite(runner, listener, backlog=1024).start()
    print(listener.getsockname()[1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(serve())
