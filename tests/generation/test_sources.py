"""How generated cases stand to the knowledge base."""

from tests.support.writer import question, writing_cases

ENGLISH = "If you have a question about topic {}, please call the switchboard during working hours."
GERMAN = "Wenn du eine Frage zum Thema {} hast, ruf bitte während der Arbeitszeit in der Zentrale an."


def with_documents(team, locales, **documents):
    for name, (text, count) in documents.items():
        (team.folder / f"{name}.md").write_text(
            "".join(f"# {n}\n\n{text.format(n)}\n\n" for n in range(count))
        )
    team.suite["application"] |= {"knowledge": [f"{name}.md" for name in documents], "locales": locales}
    team.suite["generator"]["mix"] = {"typical_in_kb": 1}


def sources(cases, locale):
    return {case["source"] for case in cases if case["locale"] == locale}


def test_a_case_draws_on_the_documents_in_its_language_or_with_none_on_all(author):
    with_documents(author, ["en", "de", "el"], en=(ENGLISH, 4), de=(GERMAN, 4))
    cases = author.generate(24).cases
    for locale in "en", "de":
        assert sources(cases, locale) == {f"{locale}.md > {n}" for n in range(4)}
    assert len(sources(cases, "el")) == 8


def test_one_stray_page_does_not_take_all_the_cases_of_its_language(author):
    with_documents(author, ["de"], en=(ENGLISH, 9), de=(GERMAN, 1))
    assert len(sources(author.generate(10).cases, "de")) == 10


def test_the_model_sees_what_is_already_asked_about_a_passage_and_out_of_scope(author, stand_in):
    with_documents(author, ["en"], en=(ENGLISH, 1))
    author.suite["generator"]["mix"]["typical_out_of_kb"] = 1
    first = author.generate(2).cases
    author.generate(2)
    assert [stand_in.calls[-1].last_message.count(case["input"]) for case in first] == [1, 1]


def test_the_model_sees_each_heading_once_however_long_its_section(author, stand_in):
    long = "".join(f"{ENGLISH.format(n) * 12}\n\n" for n in range(200))
    short = "".join(f"# Short {n}\n\nA rule.\n\n" for n in range(100))
    (author.folder / "handbook.md").write_text(f"# Long\n\n{long}{short}")
    author.generate(1)
    instructions = stand_in.calls[-1].body["messages"][0]["content"]
    assert (instructions.count("> Long"), instructions.count("> Short")) == (1, 100)


def test_a_case_out_of_scope_is_sent_back_if_a_passage_clearly_covers_it_and_defers_to_the_context(
    author, stand_in
):
    author.suite["generator"]["mix"] = {"typical_out_of_kb": 1}
    covered = iter(["How many days of leave7 does the rule give staff?"])
    stand_in.models["writer"] = writing_cases(lambda call, slot: next(covered, question(call, slot)))
    result = author.generate(1)
    assert "covered by the documents (1)" in result.output
    assert "a response that the context backs is right" in result.cases[0]["reference"]


def test_cases_whose_passage_has_changed_are_counted_and_a_new_heading_changes_none(author):
    author.suite["generator"]["mix"] = {"typical_in_kb": 1}
    (stale,) = [
        case["id"] for case in author.generate(12, "--approve").cases if "Rule 3 " in case["reference"]
    ]
    assert "no longer" not in author.run().output
    handbook = author.folder / "handbook.md"
    handbook.write_text(handbook.read_text().replace("13 days", "30 days").replace("Topic 5", "Fifth"))
    assert f"no longer in the knowledge base (1: {stale})" in author.run().output
    assert (
        f"1 case is no longer in the knowledge base:\n  {stale}" in author.golden("cases", "coverage").output
    )
