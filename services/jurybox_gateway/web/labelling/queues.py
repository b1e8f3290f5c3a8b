"""The queues that wait for a person, and the address of each."""

from typing import Literal, NamedTuple
from urllib.parse import quote, urlencode

from jurybox.phrases import word_for
from jurybox_gateway.web.labelling.words import QUEUES
from jurybox_gateway.web.visit import Visit
from jurybox_proto.review_pb2 import Desk, ListQueuesRequest, Queue, QueueKind

QueueName = Literal["sample", "adjudication", "review"]


class Waiting(NamedTuple):
    queue: Queue
    title: str
    purpose: str
    url: str


def desk_of(visit: Visit, run_id: str, queue: QueueName | None, rubric: str, locale: str) -> Desk:
    return Desk(
        run_id=run_id,
        kind=QueueKind.Value(f"QUEUE_KIND_{(queue or 'unspecified').upper()}"),
        reviewer=visit.person.name,
        rubric=rubric,
        locale=locale,
        owner=visit.may("admin"),
        hide_votes=not visit.may("editor"),
    )


def address(desk: Desk, action: str = "", **more: str | int) -> str:
    """A desk's screen, or one of the things that are done at it."""
    queue = word_for(QueueKind, desk.kind) if desk.kind else ""
    chosen = {"queue": queue, "rubric": desk.rubric, "locale": desk.locale}
    query = urlencode({name: value for name, value in chosen.items() if value} | more)
    return f"/review/{quote(desk.run_id)}{action and '/' + action}{query and '?' + query}"


async def queues_for(visit: Visit, run_id: str = "", rubric: str = "", locale: str = "") -> list[Waiting]:
    """The most pressing first. Their addresses keep the reviewer's choice of rubric and locale."""
    request = ListQueuesRequest(reviewer=visit.person.name, run_id=run_id, owner=visit.may("admin"))
    return [
        Waiting(
            queue,
            *QUEUES[queue.kind],
            address(Desk(run_id=queue.run_id, kind=queue.kind, rubric=rubric, locale=locale)),
        )
        for queue in (await visit.api.list_queues(request)).queues
    ]


def has_work(queue: Queue, rubric: str, locale: str) -> bool:
    return bool(queue.open) and rubric in ("", *queue.rubrics) and locale in ("", *queue.locales)
