"""From a label to the next item, as the reviewer's screen does it."""

import html
import re

from benchmarks.features import results
from benchmarks.features.bench import Bench
from benchmarks.features.server import server

LABELS = 30
QUEUES = {"the sample": "queue=sample", "the review queue": "queue=review"}
_HIDDEN_FIELD = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')


def labelling(bench: Bench) -> None:
    served = server(bench)
    desk = f"/review/{served.names['withheld']}"
    for queue, query in QUEUES.items():
        screen = served.web.get(f"{desk}?{query}").raise_for_status().text
        with bench.timing("From a label to the next item", results.size(bench), queue, LABELS, served.cpu):
            for _ in range(LABELS):
                form = screen.partition('<form id="verdict"')[2].partition("</form>")[0]
                fields = {name: html.unescape(value) for name, value in _HIDDEN_FIELD.findall(form)}
                fields["label"] = "fail" if "BAD" in screen else "pass"
                reply = served.web.post(f"{desk}/label?{query}", data=fields, headers={"X-Fragment": "desk"})
                screen = reply.raise_for_status().text
