"""The record, and the reports for other programs."""

import hashlib
import json
import random
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.releases.versions import adding, release

NASTY = "BAD <script>x</script> `` ` | [a](http://b.example) @team \x00\ufffe ]]>\n# Ship"


@pytest.fixture
def blocked(team, stand_in):
    stand_in.models["bot2"] = adding(NASTY, 1, 2, 3, 4, 6, 7)
    result = release(team, "--note", NASTY.replace("\x00", ""))
    assert result.status == 1
    return result


def resealed(entries):
    body = b"".join(json.dumps(entry).encode() + b"\n" for entry in entries[:-1])
    digest = hashlib.sha256(body).hexdigest()
    return body + b'{"of":"seal","sha256":"%s"}\n' % digest.encode(), digest


def test_a_record_verifies_offline_but_only_against_a_digest_from_elsewhere(team, stand_in, blocked):
    record, digest, calls = (
        blocked.out / "record.jsonl",
        blocked.report["release"]["digest"],
        len(stand_in.calls),
    )
    assert digest in blocked.output
    assert team.jurybox("verify", record).status == 0
    team.environment["JURYBOX_HOME"] = str(team.folder / "elsewhere")
    statuses = [
        team.jurybox("verify", record, *options).status
        for options in ([], ["--digest", digest], ["--digest", "0"])
    ]
    assert (statuses, len(stand_in.calls), (team.folder / "elsewhere").exists()) == ([3, 0, 1], calls, False)
    assert team.jurybox("verify", team.folder / "cases.jsonl").status == 2


def test_any_edit_to_a_record_is_caught(team, blocked):
    whole, copy, seeded = (
        (blocked.out / "record.jsonl").read_bytes(),
        team.folder / "copy.jsonl",
        random.Random(0),
    )
    places = [0, len(whole) - 1, len(whole) - 10, *seeded.sample(range(len(whole)), 20)]
    edits = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    lines = whole.splitlines(keepends=True)
    edits += [whole + b"\n", whole[:-1], b"".join(lines[:-1]), b"".join(lines[:5] + lines[6:])]
    for edited in [*edits, resealed(list(map(json.loads, lines)))[0]]:
        copy.write_bytes(edited)
        assert team.jurybox("verify", copy).status == 1


@pytest.mark.parametrize(
    ("changed", "gives"), [("decision", "block"), ("votes", "ship"), ("labels", "review")]
)
def test_the_decision_is_worked_out_again_from_votes_and_labels(team, blocked, changed, gives):
    entries = list(map(json.loads, (blocked.out / "record.jsonl").read_bytes().splitlines()))
    for entry in entries:
        if changed == entry["of"] == "decision":
            entry.update(decision="ship", reasons=[])
        elif changed == entry["of"] == "votes" and entry["slot"] >= 0:
            entry["label"] = "pass"
        elif (changed, entry["of"]) == ("labels", "marks") and entry["truth"]:
            entry["truth"] = {"pass": "fail", "fail": "pass"}[entry["truth"]]
    forged, digest = resealed(entries)
    (team.folder / "forged.jsonl").write_bytes(forged)
    result = team.jurybox("verify", team.folder / "forged.jsonl", "--digest", digest)
    assert result.status == 1
    assert f"It gives {gives}." in result.output


def test_users_text_stays_text_in_every_file(blocked):
    tests = ElementTree.parse(blocked.out / "junit.xml").findall(".//testcase[failure]")
    assert [test.get("name") for test in tests] == [
        "no significant drop",
        "no drop in the rubric quality in en",
    ]
    assert "<script>" not in (blocked.out / "report.html").read_text()
    blocks = MarkdownIt().enable("table").parse((blocked.out / "summary.md").read_text())
    pieces = [piece for block in blocks for piece in block.children or [block]]
    assert {piece.type for piece in pieces if "script" in piece.content or "@team" in piece.content} == {
        "code_inline"
    }
    assert "h1" not in {block.tag for block in blocks}
