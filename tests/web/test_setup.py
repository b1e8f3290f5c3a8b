"""Kept suites: their settings, files and keys."""

import io
import json
import stat
import zipfile
from contextlib import closing

import pytest
import yaml
from yarl import URL

from jurybox_runtime.calls.access import UserAccess
from jurybox_runtime.calls.keyring import KeyringAccess
from tests.support.site import Site
from tests.support.team import RUBRIC, Team, cases, labelled
from tests.web.kept_suites import Kept, text_of
from tests.web.labelling_runs import rows, start_run
from tests.web.setting_up import HANDBOOK

KEY = "canary-key-123"


@pytest.fixture
def site(shared_site):
    return shared_site


def test_every_page_of_an_empty_suite_opens_and_the_last_says_what_is_missing(site):
    suite = Kept(site, models={}, targets={}, rubrics=[])
    paths = "describe documents connect connect/target connect/target?kind=http connect/model cases personas "
    paths += "coverage write cases/edit personas/edit import/cases import/responses import/labels rubrics "
    for path in (paths + "rubrics/edit checks?kind=length checks?kind=json_schema yaml run").split():
        assert suite.get(f"/{path}").status_code == 200, path
    refused = suite.post("/run")
    assert refused.status_code == 400
    assert not suite.kept.runs
    for missing in "Connect the application", "Write or import some cases", "Choose or write a rubric":
        assert missing in text_of(refused)


def test_every_mistake_in_a_field_is_shown_at_that_field(site):
    refused = site.client().post("/suites/new", data={"name": "x", "locales": "English, German"})
    assert "Did you mean 'en'? 'German' is not a locale tag." in text_of(refused)
    assert "locales[" not in refused.text


async def test_the_forms_off_the_main_path_are_accessible(site, open_page, check_accessibility):
    kept = Kept(site)
    kept.add("personas", [{"name": "New starter", "background": "First week", "style": "Unsure"}])
    start_run(site, rows(1), name="not kept")
    page = await open_page("/suites/upload")
    await check_accessibility(page)
    forms = "connect/model", "connect/target", "connect/target?kind=http", "personas", "personas/edit"
    for address in "/suites/find?name=not+kept", *(f"{kept.url}/{form}" for form in forms):
        assert (await page.goto(address)).ok
        await check_accessibility(page)


def test_a_second_editor_is_refused_and_keeps_what_they_typed(site):
    suite = Kept(site)
    opened = suite.kept.etag
    suite.post("/describe", name=suite.name, purpose="The first")
    second = suite.post("/describe", etag=opened, name=suite.name, purpose="The second")
    assert second.status_code == 409
    assert "The second" in second.text
    assert opened in second.text
    assert suite.kept.suite.application.purpose == "The first"


def test_a_name_is_fixed_once_cases_belong_to_it_and_is_never_shared(site):
    suite, other = Kept(site), Kept(site)
    assert "already a suite called" in text_of(suite.post("/describe", name=other.name))
    suite.add("cases", cases(1))
    assert "can no longer change" in text_of(suite.post("/describe", name="Another"))


def test_forms_keep_the_keys_that_they_do_not_show(site):
    anchors = [{"option": "pass", "example": "Gut.", "locale": "de"}]
    model = site.team.model("a", concurrency=3, parameters={"seed": 7})
    rubric = RUBRIC | {"judges": ["a"], "anchors": anchors, "needs_reference": True}
    suite = Kept(site, models={"a": model}, targets={}, rubrics=[rubric], gate="paper")
    suite.post("/connect/model?name=a", base_url=model["base_url"], model="a2")
    wording = {"name": "quality", "criteria": "New.", "mode": "response", "judges": "a", "passes": "0"}
    suite.post("/rubrics/edit?name=quality", **wording, option=["good", "bad"], examples=["1\n---\n2", ""])
    saved = suite.yaml
    assert saved["gate"] == "paper"
    assert saved["models"]["a"] == model | {"model": "a2"}
    assert saved["rubrics"][0]["needs_reference"]
    assert saved["rubrics"][0]["anchors"] == [
        {"option": "good", "example": "1"},
        {"option": "good", "example": "2"},
        {"option": "good", "example": "Gut.", "locale": "de"},
    ]


def test_a_mistake_in_yaml_is_named_by_line_and_key_and_a_written_secret_is_not_stored(site):
    suite = Kept(site)
    http = "    http:\n      url: https://bot.example.com/?q={{input}}\n"
    http += "      headers: {Authorization: written-77}"
    refused = suite.post("/yaml", yaml_text=f"name: {suite.name}\ntargets:\n  t:\n{http}\n")
    assert "line 6: targets.t.http.headers.Authorization: looks like a secret" in text_of(refused)
    assert b"written-77" not in site.team.stored_bytes()


def test_a_pasted_key_goes_only_to_its_endpoint_and_is_kept_only_in_the_keyring(site):
    suite, stand_in = Kept(site, targets={}), site.team.stand_in
    stand_in.routes["/chat"] = stand_in.routes["/other"] = lambda call: {"said": f"Re: {call.body['q']}"}
    form = {"headers": "X-Api-Key: ${KEY}", "body": '{"q": "{{input}}"}', "answer": "said"}
    pages = [suite.post("/connect/target?kind=http", name="t", url=f"{stand_in.url}/chat", key=KEY, **form)]
    pages.append(suite.post("/connect/probe?name=t", input="Hi"))
    assert "Re: Hi" in text_of(pages[-1])
    assert stand_in.calls[-1].headers["X-Api-Key"] == KEY

    form["headers"] = f"X-Api-Key: {suite.kept.suite.targets['t'].http.headers['X-Api-Key']}"
    suite.post("/connect/target?kind=http&name=t", url=f"{stand_in.url}/other", **form)
    pages.append(suite.post("/connect/probe?name=t", input="Hi"))
    assert "Paste the key" in text_of(pages[-1])
    assert all(call.path != "/other" for call in stand_in.calls)

    pages += [suite.get(path) for path in ("/connect/target?name=t", "/yaml", "/suite.yaml")]
    pages.append(suite.post("/connect/model", name="m", base_url="nowhere", model="m", key=KEY))
    assert all(KEY not in page.text for page in pages)
    assert KEY not in site.log
    home = site.team.folder / "home"
    holders = [path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    assert [(path.name, stat.S_IMODE(path.stat().st_mode)) for path in holders] == [
        (f"keys-{site.project}.json", 0o600)
    ]
    suite.post("/delete")
    assert KEY.encode() not in site.team.stored_bytes()


def test_a_name_that_the_keyring_lacks_is_for_the_inner_access_to_answer(tmp_path):
    keyring, url = KeyringAccess(UserAccess({"OWN": "inner"}), tmp_path), URL("https://llm.example.com/v1")
    keyring.keep("PASTED", url, "pasted")
    assert [keyring.secret(name, url / "chat") for name in ("OWN", "PASTED")] == ["inner", "pasted"]


def test_a_hosted_installation_offers_credentials_by_name_and_takes_no_pasted_key(team, stand_in, postgres):
    credentials = json.dumps({"LLM": {"env": "OPERATORS", "url": f"{stand_in.url}/v1"}})
    settings = {"JURYBOX_CREDENTIALS": credentials, "JURYBOX_ALLOWED_HOSTS": "127.0.0.1", "OPERATORS": KEY}
    with closing(Site(team, JURYBOX_DATABASE_URL=postgres.new_database(), **settings)) as hosted:
        suite = Kept(hosted)
        form = suite.get("/connect/model").text
        assert f"LLM, for {stand_in.url}/v1" in form
        assert 'type="password"' not in form
        assert suite.post("/connect/model?name=bot", **team.model("bot"), key="pasted").status_code == 400
        suite.post("/connect/model?name=bot", **team.model("bot"), api_key_env="LLM")
        suite.add_documents(HANDBOOK)
        suite.add("cases", cases(5, tags=["x"], reference="NUL \0"))
        suite.add("labels", labelled())
        assert suite.get("/run").status_code == suite.get("/cases", tag="x").status_code == 200
        suite.see_through()
        assert [call.headers["Authorization"] for call in stand_in.calls_to("bot")] == [f"Bearer {KEY}"] * 5


def test_a_server_opens_no_path_and_runs_no_command_that_a_suite_names(site):
    trace = site.team.folder / "trace"
    target = {"http": {"url": "http://127.0.0.1:{{port}}/?q={{input}}"}, "start": ["touch", str(trace)]}
    paths = {name: str(site.team.folder / "labelled.jsonl") for name in ("cases", "calibration")}
    suite = Kept(site, targets={"t": target}, application={"knowledge": [paths["cases"]]}, **paths)
    said = text_of(suite.post("/run"))
    for gap in (
        "never runs the command",
        "names documents that",
        "names labelled responses",
        "import some cases",
    ):
        assert gap in said
    assert zipfile.ZipFile(io.BytesIO(suite.get("/suite.zip").content)).namelist() == ["suite.yaml"]
    assert not trace.exists()


def test_a_document_that_cannot_be_read_is_named_and_holds_back_no_other(site):
    suite = Kept(site)
    said = text_of(suite.add_documents({"slides.pptx": "x", "../up.md": "Text.", **HANDBOOK}))
    assert "slides.pptx: .pptx files cannot be read" in said
    assert "cannot name a document" in said
    suite.post("/documents/remove", name="pay.txt")
    assert [(file.name, file.count) for file in suite.kept.files] == [("leave.md", 2)]


def test_labels_are_set_aside_by_new_wording_until_the_owner_keeps_them(site):
    suite = Kept(site)
    suite.add("cases", cases(3))
    suite.add("labels", labelled())
    suite.see_through()
    wording = {"name": "quality", "mode": "response", "option": ["pass", "fail"], "passes": "0"}
    page = suite.post("/rubrics/edit?name=quality", criteria="It is fine.", **wording)
    assert "20 labels are set aside" in text_of(page)
    assert "calibration" not in _unpacked_suite(suite)
    assert "Brought back 20 labels" in text_of(suite.post("/rubrics/keep-labels", rubric="quality"))
    assert not suite.kept.labels_set_aside
    assert "calibration" in _unpacked_suite(suite)


def _unpacked_suite(suite):
    return yaml.safe_load(zipfile.ZipFile(io.BytesIO(suite.get("/suite.zip").content)).read("suite.yaml"))


@pytest.mark.parametrize("target", ["current", "old"])
def test_the_zip_runs_in_a_fresh_folder_as_it_did_on_the_server(site, target, tmp_path):
    suite = Kept(site, columns={"input": "Question"})
    suite.add_documents(HANDBOOK)
    suite.add("cases", [*cases(10), {"id": "no", "input": "Rejected", "state": "rejected"}])
    suite.add("labels", labelled())
    suite.add("responses", [case | {"response": "BAD"} for case in cases(10)], name="old")
    there = site.call("GetReport", run_id=suite.see_through(target=target)).report.rubrics[0]
    zipfile.ZipFile(io.BytesIO(suite.get("/suite.zip").content)).extractall(tmp_path / "unpacked")
    here = Team(tmp_path, site.team.stand_in).reporting(
        "run", tmp_path / "unpacked/suite.yaml", "--target", target
    )
    assert here.status == 0, here.output
    assert [item["label"] for item in here.items].count("fail") == {"current": 2, "old": 10}[target]
    assert len(here.items) == 10
    assert here.judges["a"]["labelled"] == there.judges[0].labelled == 20
    assert "28 days" in "".join(path.read_text() for path in (tmp_path / "unpacked/documents").iterdir())


def test_a_downloaded_zip_can_be_uploaded_and_a_broken_one_leaves_nothing(site):
    suite = Kept(site)
    suite.add_documents(HANDBOOK)
    suite.add("cases", cases(4))
    suite.add("labels", labelled())
    original = zipfile.ZipFile(io.BytesIO(suite.get("/suite.zip").content))

    def upload(name, **replaced):
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for member in original.namelist():
                content = original.read(member).replace(suite.name.encode(), name.encode())
                archive.writestr(member, replaced.get(member.partition(".")[0], content))
        return suite.client.post("/suites/upload", files={"file": ("s.zip", copy.getvalue())})

    assert upload("broken", cases="{").status_code == 400
    assert upload("copied").status_code == 200
    assert "broken" not in [kept.suite.name for kept in site.call("ListSuites").suites]
    copy = site.call("GetSuite", name="copied").kept
    assert (copy.approved_cases, copy.files) == (4, suite.kept.files)


def test_a_suite_known_only_from_its_runs_is_listed_and_runs_once_adopted(site):
    site.run()
    client = site.client()
    assert "Known from its runs" in client.get("/suites").text
    assert "Keep it here" in client.get("/suites/find", params={"name": "test"}).text
    url = str(client.post("/suites/adopt", data={"name": "test"}).url)
    kept = site.call("GetSuite", name="test").kept
    assert (kept.approved_cases, kept.files[0].count) == (20, 20)
    assert url.endswith(kept.id)
    assert not kept.labels_set_aside
    assert site.call("StartSuite", id=kept.id, fresh=True).run.cases == 20


def test_a_viewer_sees_a_suite_but_changes_and_downloads_nothing(site):
    suite, viewer = Kept(site), site.client("viewer")
    assert viewer.get(suite.url).status_code == 200
    refused = [viewer.get(suite.url + path) for path in ("/connect", "/cases", "/suite.zip")]
    refused += viewer.post(f"{suite.url}/run"), site.client("reviewer").get("/suites")
    assert {each.status_code for each in refused} == {403}
