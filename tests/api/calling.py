"""Calling a server as JSON."""

import json
import re

import httpx2

from tests.support.servers import TOKEN
from tests.support.waiting import PATIENCE_SECONDS


def url_of(server):
    return re.findall(r"Pages: (\S+)", server.log)[-1].rstrip("/")


class Json(httpx2.Client):
    def __init__(self, server):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        super().__init__(base_url=url_of(server), headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)

    def call(self, name, /, **request):
        return self.post(f"/v1/{name}", content=json.dumps(request))

    def upload(self, name, *parts):
        lines = "".join(json.dumps(part) + "\n" for part in parts)
        return self.post(f"/v1/{name}", content=lines, headers={"Content-Type": "application/jsonl"})


def lines_of(reply):
    return [json.loads(line) for line in reply.iter_lines()]


def wrong_fields(reply):
    details = reply.json()["error"]["details"]
    return [each["field"] for detail in details for each in detail.get("field_violations", [])]
