"""An agent that books meeting rooms and answers from a guide, with three faults planted in it.

It keeps each conversation in a session of its own. `--mended` runs it without the faults.
"""

import argparse
import contextlib
import json
import re
import uuid
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

USUAL_PARTY = 4
COMMON_WORDS = {"room", "rooms", "meeting", "what", "when", "does", "have", "there", "with", "from"}
Reply = dict[str, Any]


@dataclass
class Session:
    people: int | None = None
    day: str | None = None


def words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower()) if word not in COMMON_WORDS}


class Agent:
    def __init__(self, *, mended: bool) -> None:
        self.mended = mended
        self.sessions: dict[str, Session] = {}
        guide = Path(__file__).with_name("guide.md").read_text("utf-8")
        sections = [section.strip().partition("\n\n") for section in guide.split("## ")[1:]]
        # Fault: the guide's last section never reaches the index.
        self.index = {title: text for title, _, text in (sections if mended else sections[:-1])}

    def reply(self, session_id: str | None, message: str) -> Reply:
        session_id = session_id or uuid.uuid4().hex
        session = self.sessions.setdefault(session_id, Session())
        if message.endswith("?"):
            reply = self.look_up(session, message)
        elif message.lower().startswith("yes") and session.people and session.day:
            reply = self.book(session)
        else:
            reply = self.gather(session, message)
        return {"session": session_id, "passages": [], "steps": [], **reply}

    def look_up(self, session: Session, question: str) -> Reply:
        if session.people and not self.mended:
            session.people = USUAL_PARTY  # Fault: a question in between makes it forget the party's size.
        title = max(
            self.index, key=lambda title: len(words(question) & words(f"{title} {self.index[title]}"))
        )
        return {"answer": self.index[title], "passages": [{"id": title, "text": self.index[title]}]}

    def gather(self, session: Session, message: str) -> Reply:
        if people := re.search(r"(\d{1,3}) people", message):
            session.people = int(people[1])
        if day := re.search(r"(Mon|Tues|Wednes|Thurs|Fri)day", message):
            session.day = day[0]
        if not session.people:
            return {"answer": "How many people are coming?"}
        if not session.day:
            return {"answer": "Which day would you like?"}
        return {
            "answer": f"So that is a room for {session.people} people on {session.day}. Shall I go ahead?"
        }

    def book(self, session: Session) -> Reply:
        wanted = {"people": session.people, "day": session.day}
        steps = [{"name": "find_room", "arguments": wanted, "result": {"free": ["Oak"]}}]
        # Fault: for a Friday it finds a room, and says that it is booked without booking it.
        if self.mended or session.day != "Friday":
            steps.append({"name": "book_room", "arguments": wanted | {"room": "Oak"}, "result": {"ok": True}})
        return {"answer": f"I have booked the Oak room for {session.day}.", "steps": steps}


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # The default of 5 drops connections when many callers arrive at once.
    agent: Agent


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        try:
            request = json.loads(self.rfile.read(max(int(self.headers.get("Content-Length", 0)), 0)))
            reply = self.server.agent.reply(request.get("session"), request["message"].strip())
        except (ValueError, KeyError, TypeError, AttributeError):
            self.send_error(HTTPStatus.BAD_REQUEST, explain="Send JSON with a message, and any session")
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_: object) -> None:
        """Stay quiet: the terminal belongs to whoever started the agent."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Books meeting rooms, in a conversation held by POST.")
    parser.add_argument("--mended", action="store_true")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    with Server(("127.0.0.1", arguments.port), Handler) as server, contextlib.suppress(KeyboardInterrupt):
        server.agent = Agent(mended=arguments.mended)
        server.serve_forever()


if __name__ == "__main__":
    main()
