"""Reviewing, editing, importing and exporting cases and personas."""

import psycopg
import pytest

from tests.support.team import cases, read_lines, read_sheet, write_sheet
from tests.support.waiting import wait_until
from tests.support.writer import asked_for

AWKWARD = [
    {
        "id": "007",
        "input": '=SUM(1;2) "quoted"\nsecond line',
        "locale": "de",
        "tags": ["a", "b c"],
        "state": "pending",
        "team": "null",
    },
    {
        "id": "9007199254740993",
        "input": "退款？\0",
        "history": [{"role": "user", "content": "Hi"}],
        "state": "rejected",
    },
    {
        "id": "x",
        "input": "long " * 9000 + "end",
        "context": ["One", "Two"],
        "expected": {"sum": "1,50 €"},
        "state": "approved",
    },
]


def exported(team, noun, *options, ending="jsonl"):
    path = team.folder / f"export{len(list(team.folder.glob('export*')))}.{ending}"
    result = team.golden(noun, "export", path, *options)
    assert result.status == 0, result.output
    return read_lines(path) if ending == "jsonl" else path


def test_runs_use_only_approved_cases(author):
    ids = [case["id"] for case in author.generate(10).cases]
    refused = author.run()
    assert (refused.status, "10 are pending" in refused.output) == (2, True)
    author.golden("cases", "approve", *ids[:3])
    partial = author.run()
    assert [item["id"] for item in partial.items] == ids[:3]
    assert "still pending are left out (7)" in partial.output
    author.golden("cases", "reject", ids[4])
    assert "Approved 6 cases" in author.golden("cases", "approve", "--all").output
    assert [item["id"] for item in author.run().items] == ids[:4] + ids[5:]


def test_generated_cases_work_as_a_suites_file_without_counting_twice(author):
    author.suite["cases"] = str(author.generate(5, "--approve").out / "cases.jsonl")
    assert author.run().report["overall"]["cases"] == 5


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (["--locale", "DE"], lambda case: case.get("locale") == "de"),
        (
            ["--where", "type=edge", "--locale", "en"],
            lambda case: (case.get("type"), case["locale"]) == ("edge", "en"),
        ),
        (
            ["--where", "persona=Kind 1", "--where", "persona=kind 2"],
            lambda case: case.get("persona") in ("Kind 1", "Kind 2"),
        ),
        (["--tag", "pay"], lambda case: "tags" in case),
    ],
)
def test_a_run_selects_cases_by_tag_locale_or_dimension(author, options, wanted):
    author.suite["application"]["locales"] = ["en", "de"]
    own = cases(2, tags=["pay"])
    author.suite["cases"] = author.write("own.jsonl", own).name
    everything = own + author.generate(20, "--approve").cases
    assert [item["id"] for item in author.run(*options).items] == [
        case["id"] for case in everything if wanted(case)
    ]


def test_a_selection_of_nothing_is_refused(team):
    assert "None of the 20 cases is selected" in team.run("--tag", "none").output


def test_a_report_breaks_results_down_by_dimension(author):
    author.generate(10, "--approve")
    assert {"type: typical": 8, "persona: Kind 1": 2}.items() <= {
        tag["tag"]: tag["counts"]["cases"] for tag in author.run().rubric["tags"]
    }.items()


def test_rejecting_a_persona_takes_out_its_cases_and_leaves_an_earlier_report_unchanged(author):
    author.generate(10, "--approve")
    before = author.run()
    author.golden("personas", "reject", "Kind 1")
    assert author.run().report["overall"]["cases"] == 8
    assert "Kind 1" not in {case["persona"] for case in author.generate(8).cases}
    again = author.reporting("report", before.report["run_id"])
    assert (again.report, again.items) == (before.report, before.items)


def test_personas_can_be_reviewed_and_edited_before_cases_are_written_for_them(author, stand_in):
    assert "Wrote 3 personas" in author.golden("personas", "generate", "--count", 3).output
    author.golden("personas", "edit", "Kind 2", "--style", "Writes in riddles.")
    author.golden("personas", "approve", "Kind 2")
    assert [persona["state"] for persona in exported(author, "personas")] == [
        "pending",
        "approved",
        "pending",
    ]
    assert {case["persona"] for case in author.generate(3).cases} == {"Kind 2"}
    assert "Writes in riddles." in stand_in.calls[-1].last_message


def test_personas_are_sampled_from_a_file_with_its_own_column_names(author, stand_in):
    write_sheet(
        author.folder / "people.csv",
        [{"Role": f"Role {n}", "About": f"About {n}", "Age": n} for n in range(100)],
    )
    options = "--sample", 4, "--column", "name=Role", "--column", "background=About"
    assert (
        "Added 4 personas"
        in author.golden("personas", "import", author.folder / "people.csv", *options).output
    )
    personas = exported(author, "personas")
    assert all(persona["background"] == persona["name"].replace("Role", "About") for persona in personas)
    assert {case["persona"] for case in author.generate(4).cases} == {persona["name"] for persona in personas}
    assert [asked_for(call) for call in stand_in.calls] == ["cases"]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl"])
def test_a_round_trip_of_cases_and_personas_loses_nothing(team, database_setting, ending):
    team.environment["JURYBOX_DATABASE_URL"] = database_setting
    personas = [{"name": "=Boss", "background": "Two\nlines", "style": "123", "state": "pending"}]
    for noun, rows in ("cases", AWKWARD), ("personas", personas):
        team.suite["name"] = "first"
        assert team.golden(noun, "import", team.write("rows.jsonl", rows)).status == 0
        file = team.folder / f"{noun}-trip.{ending}"
        team.golden(noun, "export", file)
        assert f"left {len(rows)} as they were" in team.golden(noun, "import", file).output
        team.suite["name"] = "second"
        team.golden(noun, "import", file)
        assert exported(team, noun) == rows


def test_an_edit_makes_a_version_and_the_earlier_one_stays_readable(team):
    team.golden("cases", "import", team.write("rows.jsonl", cases(3)))
    sheet = exported(team, "cases", ending="csv")
    rows = read_sheet(sheet)
    rows[0]["input"], rows[1]["state"] = "Reworded?", " Rejected"
    write_sheet(sheet, rows)
    assert "changed 2 and left 1" in team.golden("cases", "import", sheet).output
    assert "version 3" in team.golden("cases", "edit", "3", "--reference", "Ten days.").output
    assert [(case["input"], case["state"], case.get("reference")) for case in exported(team, "cases")] == [
        ("Reworded?", "approved", None),
        ("question 2", "rejected", None),
        ("question 3", "approved", "Ten days."),
    ]
    assert exported(team, "cases", "--version", 1) == cases(3, state="approved")
    assert [case["id"] for case in exported(team, "cases", "--state", "rejected")] == ["2"]


def test_a_spreadsheet_as_people_save_it_is_imported_under_its_own_column_names(team):
    text = "Our questions;;\r\n\r\n Frage ;Sprache;Status\r\nKostet es 1,50 €?;DE;Pending\r\n;;\r\n"
    (team.folder / "theirs.csv").write_text(text, encoding="utf-16")
    names = [f"--column={pair}" for pair in ("input=Frage", "locale=Sprache", "state=Status")]
    for _ in range(2):
        assert team.golden("cases", "import", team.folder / "theirs.csv", *names).status == 0
    assert [(case["input"], case["locale"], case["state"]) for case in exported(team, "cases")] == [
        ("Kostet es 1,50 €?", "de", "pending")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,input\n1,a\n2,b\n1,c\n", "bad.csv, row 4: '1' is repeated from bad.csv, row 2"),
        ("id,input\n1,a\n2,b,c\n", "row 3"),
        (
            "id,input,state\n1,a,approved\n2,b,aproved\n",
            "row 3: 'aproved' is not a state. Did you mean 'approved'?",
        ),
    ],
)
def test_an_import_with_a_bad_row_names_it_and_stores_nothing(team, text, message):
    (team.folder / "bad.csv").write_text(text)
    result = team.golden("cases", "import", team.folder / "bad.csv")
    assert (result.status, team.stored_bytes()) == (2, b"")
    assert message in result.output


def test_a_decision_on_an_unknown_case_changes_nothing(team):
    team.golden("cases", "import", team.write("rows.jsonl", cases(2)))
    assert team.golden("cases", "reject", "1", "3").status == 2
    assert exported(team, "cases", "--state", "rejected") == []


def test_coverage_counts_a_files_cases_by_the_passage_that_fits_them(author):
    author.suite["application"]["locales"] = ["en", "el"]
    author.suite["cases"] = author.write(
        "own.jsonl", [{"input": "Tell me about leave7", "locale": "en"}]
    ).name
    output = author.golden("cases", "coverage").output
    assert "1 of 12" in output
    assert ("Topic 6" in output, "Topic 7" in output) == (True, False)
    assert ["el", "0"] in [line.split() for line in output.splitlines()]


def test_the_golden_sets_rejections_hold_for_a_file_of_the_same_cases_and_its_edits_are_noted(author):
    generated = author.generate(5)
    author.suite["cases"], ids = str(generated.out / "cases.jsonl"), [case["id"] for case in generated.cases]
    author.golden("cases", "reject", ids[0])
    author.golden("cases", "edit", ids[1], "--reference", "Ten days.")
    assert "left out of runs" in author.golden("personas", "reject", generated.cases[2]["persona"]).output
    result = author.run()
    assert [item["id"] for item in result.items] == [ids[1], *ids[3:]]
    assert "the golden set rejects are left out (2: " in result.output
    assert f"another input or reference in the golden set (1: {ids[1]})" in result.output
    assert "3 cases, 3 approved" in author.golden("cases", "coverage").output
    author.golden("cases", "reject", *ids)
    assert "rejects every case" in author.run().output


def test_a_column_that_a_file_lacks_keeps_its_value_and_an_emptied_cell_clears_it(team):
    stored = {
        "id": "1",
        "input": "Old?",
        "locale": "de",
        "tags": ["a"],
        "persona": "P",
        "expected": {"sum": "1"},
    }
    team.golden("cases", "import", team.write("rows.jsonl", [stored | {"reference": "R", "source": "S"}]))
    write_sheet(
        team.folder / "cut.csv",
        [{"id": "1", "state": "rejected", "input": "New?", "reference": "", "source": ""}],
    )
    team.golden("cases", "import", team.folder / "cut.csv")
    assert exported(team, "cases") == [stored | {"input": "New?", "state": "rejected"}]
    for persona in {"name": "P", "background": "B", "style": "S"}, {"name": "P", "style": None}:
        team.golden("personas", "import", team.write("rows.jsonl", [persona]))
    assert [(each["background"], each["style"]) for each in exported(team, "personas")] == [("B", None)]


@pytest.mark.parametrize("heading", ["Status", "state"])
def test_a_mapped_state_column_that_is_missing_is_refused(team, heading):
    write_sheet(team.folder / "theirs.csv", [{"input": "Why?", heading: "rejected"}])
    result = team.golden("cases", "import", team.folder / "theirs.csv", "--column", "state=Statsu")
    assert (result.status, "'Statsu', which is not there" in result.output, team.stored_bytes()) == (
        2,
        True,
        b"",
    )


def test_odd_spaces_and_letter_case_make_no_second_entry(team):
    for name in "a 1", "a\u00a01\u200b":
        assert (
            team.golden("cases", "import", team.write("rows.jsonl", [{"id": name, "input": "Why?"}])).status
            == 0
        )
    assert [case["id"] for case in exported(team, "cases")] == ["a 1"]
    twice = team.write("rows.jsonl", [{"name": "Kind 1"}, {"name": "kind\u202f1"}])
    assert "'kind 1' is repeated" in team.golden("personas", "import", twice).output


def test_a_decision_that_matches_nothing_says_how_to_reach_entries_that_are_not_pending(team):
    team.golden("cases", "import", team.write("rows.jsonl", cases(2)))
    output = team.golden("cases", "reject", "--locale", "en").output
    assert ("only among pending cases" in output, "jurybox cases reject" in output) == (True, True)


def test_postgresql_without_statistics_reads_each_entry_only_a_few_times(team, postgres):
    url = team.environment["JURYBOX_DATABASE_URL"] = postgres.new_database()
    count = 10_000
    team.golden("cases", "import", team.write("rows.jsonl", cases(count, state="pending")))
    assert "Approved 10,000 cases" in team.golden("cases", "approve", "--all").output
    rows_read = (
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables "
        "WHERE relname = 'golden' AND n_tup_ins = %s"
    )
    with psycopg.connect(url, autocommit=True) as connection:
        assert wait_until(lambda: connection.execute(rows_read, [2 * count]).fetchone())[0] <= 4 * count
