"""A target that keeps sessions, and a model that plays the user."""

import json
import re
import uuid
from collections import defaultdict

from aiohttp import web


def scripted(name, *lines, **more):
    first, *later = (f"{name}: {line}" for line in lines or ("one", "two", "three"))
    return {"id": name, "input": first, "scenario": {"lines": later}, "locale": "en", **more}


def talkative_user(call):
    """Asks twice more, and is then done."""
    said = len(re.findall(r"^<you-", call.last_message, re.MULTILINE))
    return json.dumps({"done": said == 3, "message": f"follow-up {said}"})


class Remembering:
    """Answers with all that its session has heard. `trouble` may give another reply, once it has heard."""

    def __init__(self, team, carrier, **http):
        self.heard = defaultdict(list)
        self.trouble = lambda message: None
        self._carrier = carrier
        team.stand_in.routes["/chat"] = self._reply
        in_body = {"body": {"message": "{{input}}", "session": "{{session}}"}}
        settings = {
            "path": in_body | {"session": "thread.id"},
            "header": {"headers": {"X-Thread": "{{session}}"}, "session_header": "X-Thread"},
            "ours": in_body,
            "cookie": {},
        }
        usual = {"url": f"{team.stand_in.url}/chat", "body": {"message": "{{input}}"}, "answer": "text"}
        team.suite["targets"] = {"current": {"http": usual | settings[carrier] | http}}

    def _reply(self, call):
        cookie = call.headers.get("Cookie", "").removeprefix("sid=")
        session = call.body.get("session") or call.headers.get("X-Thread") or cookie or f"{uuid.uuid4()}/=="
        self.heard[session].append(call.body["message"])
        if (other := self.trouble(call.body["message"])) is not None:
            return other
        body = {"text": f"{' + '.join(self.heard[session])} in {session}", "thread": {"id": session}}
        headers = {"header": {"X-Thread": session}, "cookie": {"Set-Cookie": f"sid={session}; Path=/"}}
        return web.json_response(body, headers=headers.get(self._carrier))

    def repeats_nothing(self):
        return all(len(set(messages)) == len(messages) for messages in self.heard.values())
