"""A kept suite, worked on through its pages with an HTTP client."""

import html
import json
import re
from itertools import count
from urllib.parse import urlsplit

import yaml

from tests.support.team import RUBRIC

_NUMBERS = count(1)


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Kept:
    """With no settings, a target `current` and the rubric `quality`, which a, b and c judge."""

    def __init__(self, site, **settings):
        self.site, self.client = site, site.client()
        models = {name: site.team.model(name) for name in ("bot", "a", "b", "c")}
        usual = {"models": models, "targets": {"current": {"model": "bot"}}, "rubrics": [RUBRIC]}
        suite = {"name": f"suite {next(_NUMBERS)}", **usual, **settings}
        self.name = suite["name"]
        made = self.client.post("/suites/upload", files={"file": ("suite.yaml", yaml.safe_dump(suite))})
        assert made.status_code == 200, text_of(made)
        self.url = urlsplit(str(made.url)).path

    @property
    def kept(self):
        return self.site.call("GetSuite", name=self.name).kept

    @property
    def yaml(self):
        return yaml.safe_load(self.get("/suite.yaml").text)

    def get(self, path, **query):
        return self.client.get(self.url + path, params=query or None)

    def post(self, path, files=None, **fields):
        return self.client.post(self.url + path, data={"etag": self.kept.etag, **fields}, files=files)

    def add(self, what, rows, **fields):
        done = self.post(f"/import/{what}", {"file": ("rows.jsonl", lines(rows))}, **fields)
        assert (done.status_code, len(done.history)) == (200, 1), text_of(done)
        return done

    def add_documents(self, documents):
        return self.post("/documents", [("documents", each) for each in documents.items()])

    def listing(self, **query):
        return self.site.call("ListGolden", query={"suite": self.name, **query}, page_size=1000)

    def see_through(self, **request):
        return self.site.at_rest(self.site.call("StartSuite", id=self.kept.id, **request).run.id).id
