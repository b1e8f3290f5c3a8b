"""What to fill into each page's route and form, so that it works in the tenant's own project."""

import json
import re

import yaml

from tests.support.team import cases, labelled
from tests.tenancy.every_call import sheet
from tests.tenancy.tenant import DOCUMENT, Tenant, unique
from tests.tuning.blind_spot import blind_judge, rows, tuner

REVIEWER = "Rita"


def jsonl(rows):
    return "rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows)


def filled(t, method, path):
    """`t` is the tenant. Gives the route's values, its query, its form and its files."""
    suite = t.new_suite() if method == "POST" and "{suite_id}" in path else t.suite
    usual = {
        "suite_id": lambda: suite.id,
        "run_id": lambda: t.release if path.startswith("/releases") else t.run,
        "person_id": lambda: t.new_person().person.id,
        "token_id": lambda: t.call("CreateToken", name=unique(), role="ROLE_VIEWER").token.id,
        "name": lambda: Tenant(t.site).name if path.startswith("/projects") else "report.html",
        "position": lambda: 0,
        "nouns": lambda: "cases",
        "what": lambda: "cases",
        "part": lambda: "stage",
    }
    more = MORE.get(f"{method} {path}", lambda *_: {})(t, suite)
    values = {name: more.get(name) or usual[name]() for name in re.findall(r"\{(\w+)\}", path)}
    form = {"etag": suite.etag} | more.get("form", {})
    return path.format(**values), more.get("query", {}), form if method == "POST" else None, more.get("files")


def form(**fields):
    return lambda *_: {"form": fields}


def query(**fields):
    return lambda *_: {"query": fields}


def at_desk(act, reviewer=REVIEWER, **fields):
    def fill(t, _):
        run = t.new_run(t.new_suite())
        name = t.label(run, reviewer) if act == "label" else t.take(run, reviewer)[1].name
        item = {"position": name.position, "under": name.rubric, "rubric": name.rubric}
        return {
            "run_id": run,
            "position": str(name.position),
            "query": {"queue": "sample"} | item,
            "form": item | fields,
        }

    return fill


def describing(t, suite):
    return {"form": {"name": suite.suite.name, "purpose": "Answers.", "users": "Staff", "locales": "en"}}


def endpoint(t, _):
    fields = {"name": "added", "base_url": t.site.team.model("bot")["base_url"], "model": "bot"}
    return {"query": {"kind": "model"}, "form": fields}


def editing_a_case(t, suite):
    page = t.client().get(f"/suites/{suite.id}/cases/edit")
    return {
        "form": {
            "seen": re.search(r'name="seen" value="(\w*)"', page.text)[1],
            "input": "Why?",
            "locale": "en",
        }
    }


def writing(t, suite):
    return {"run_id": t.new_run(suite, order={"cases": {"count": 2}})}


def with_themes(t, _):
    order = {"themes": {"run_id": t.run, "without_model": True}}
    t.ended(t.call("SubmitRun", spec={"order": order}).run.id)
    return {"number": 1, "name": "themes.json"}


def tuned(t, _):
    t.site.team.stand_in.models |= {"blind": blind_judge, "tuner": tuner}
    models = {"bot": "bot", "bot2": "bot2", "a": "blind", "writer": "tuner"}
    kept = t.new_suite(models={name: t.site.team.model(model) for name, model in models.items()})
    t.call("PutSuiteFiles", id=kept.id, role="FILE_ROLE_CALIBRATION", records=rows())
    return {"run_id": t.new_run(kept, order={"tuning": {"rubric": "quality", "judge": "a"}})}


def deleting_a_project(t, _):
    name = Tenant(t.site).name
    return {"name": name, "form": {"typed": name}}


SUITE = "/suites/{suite_id}"
ITEM = "/runs/{run_id}/items/{position}"
RUBRIC = {"name": "tone", "criteria": "Polite.", "mode": "response", "judges": "a"}
MORE = {
    "POST /people": lambda *_: {"form": {"name": unique(), "role": "viewer"}},
    "POST /people/{person_id}/role": form(role="editor"),
    "POST /tokens": form(name="build", role="viewer", days=7),
    "POST /upkeep/old-runs": form(before="2020-01-01"),
    "POST /upkeep/run": lambda t, _: {"form": {"run_id": t.new_run()}},
    "POST /projects": lambda *_: {"form": {"name": unique()}},
    "POST /projects/{name}/delete": deleting_a_project,
    "POST /suites/new": lambda *_: {"form": {"name": unique(), "purpose": "Answers.", "etag": ""}},
    "POST /suites/upload": lambda t, _: {"files": {"file": ("suite.yaml", yaml.safe_dump(t.settings()))}},
    "POST /suites/adopt": lambda t, _: {"form": {"name": t.ended(t.submit()).suite}},
    "GET /suites/find": lambda _, suite: {"query": {"name": suite.suite.name}},
    f"POST {SUITE}/describe": describing,
    f"POST {SUITE}/yaml": lambda t, s: {"form": {"yaml_text": yaml.safe_dump(t.settings(name=s.suite.name))}},
    f"POST {SUITE}/documents": lambda *_: {"files": {"documents": ("pay.md", DOCUMENT["content"])}},
    f"POST {SUITE}/documents/remove": form(name=DOCUMENT["name"]),
    f"POST {SUITE}/connect": form(writer="writer"),
    f"POST {SUITE}/connect/target": endpoint,
    f"POST {SUITE}/connect/model": endpoint,
    f"POST {SUITE}/connect/remove/{{what}}": lambda *_: {"what": "target", "form": {"removed": "next"}},
    f"GET {SUITE}/connect/probe": query(name="current"),
    f"POST {SUITE}/connect/probe": lambda *_: {"query": {"name": "current"}, "form": {"input": "Why?"}},
    f"POST {SUITE}/write": form(count=2),
    f"GET {SUITE}/write/{{run_id}}": writing,
    f"GET {SUITE}/write/{{run_id}}/progress": writing,
    f"POST {SUITE}/write/{{run_id}}/cancel": writing,
    f"POST {SUITE}/import/{{what}}": lambda *_: {"files": {"file": jsonl(cases(2))}},
    f"POST {SUITE}/rubrics/presets": form(presets="empathy"),
    f"POST {SUITE}/rubrics/edit": form(**RUBRIC, option=["pass", "fail"], passes="0"),
    f"POST {SUITE}/rubrics/remove": form(removed="quality"),
    f"POST {SUITE}/rubrics/keep-labels": form(rubric="quality"),
    f"GET {SUITE}/checks": query(number=1),
    f"POST {SUITE}/checks": lambda *_: {"query": {"number": 1}, "form": {"patterns": "FIXME"}},
    f"POST {SUITE}/checks/remove": query(number=1),
    f"GET {SUITE}/run": query(target="current"),
    f"POST {SUITE}/run": query(target="current"),
    f"POST {SUITE}/{{nouns}}/edit": editing_a_case,
    f"POST {SUITE}/{{nouns}}/decide": form(ticked="rejected", names="1"),
    "POST /runs/import": lambda *_: {"files": {"files": jsonl(labelled(judges={"a": "pass"}))}},
    "POST /runs/traffic": lambda t, _: {
        "form": {"suite": t.new_suite().id},  # it gains a target, and so a new etag
        "files": {"files": jsonl([{"messages": [{"role": "user", "content": "Hi"}], "response": "Hello."}])},
    },
    "POST /runs/{run_id}/resume": lambda t, _: {"run_id": t.new_paused_run()},
    f"POST {ITEM}/label": at_desk("take", label="pass"),
    f"POST {ITEM}/regression": at_desk("label", judge="a"),
    f"POST {ITEM}/golden": form(rubric="quality"),
    "POST /review/{run_id}/label": at_desk("take", label="pass"),
    "POST /review/{run_id}/skip": at_desk("take"),
    "POST /review/{run_id}/undo": at_desk("label"),
    "POST /review/{run_id}/skipped": query(queue="sample"),
    "GET /review/{run_id}/assistance": at_desk("take"),
    "POST /review/{run_id}/suggestion": at_desk("label"),
    "POST /review/{run_id}/regression": at_desk("label", judge="a"),
    "POST /review/{run_id}/golden": at_desk("label"),
    "POST /runs/{run_id}/labelling/draw": lambda t, _: {
        "run_id": t.new_labelled_run(),
        "form": {"rubric": "quality", "locale": "en"},
    },
    "POST /runs/{run_id}/labelling/revise": lambda t, _: {"run_id": t.new_run()},
    "POST /runs/{run_id}/labelling/plant": form(rubric="quality"),
    "POST /runs/{run_id}/labelling/keep": lambda t, _: {"run_id": t.new_run(), "form": {"rubric": "quality"}},
    "GET /runs/{run_id}/labelling/sheet": query(items="labels", suffix="csv"),
    "POST /runs/{run_id}/labelling/import": lambda t, _: {"files": {"sheet": jsonl(sheet(t)["records"])}},
    "GET /runs/{run_id}/themes/download/{name}": with_themes,
    "GET /runs/{run_id}/themes/{number}": with_themes,
    "POST /runs/{run_id}/themes/{number}/cases": with_themes,
    "GET /tuning/new": lambda _, suite: {"query": {"suite": suite.suite.name}},
    "POST /tuning/new": lambda _, suite: {
        "query": {"suite": suite.suite.name},
        "form": {"judge": json.dumps(["quality", "a"])},
    },
    "GET /tuning/{run_id}": tuned,
    "POST /tuning/{run_id}/adopt": tuned,
    "GET /trends": lambda _, suite: {"query": {"suite": suite.suite.name}},
    "GET /releases/new": lambda _, suite: {"query": {"suite": suite.suite.name}},
    "POST /releases/new": lambda _, suite: {
        "query": {"suite": suite.suite.name},
        "form": {"baseline": "target:current", "candidate": "next"},
    },
}
